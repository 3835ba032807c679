package io.belfry.web.internal;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.IntPredicate;
import javax.servlet.ReadListener;
import javax.servlet.ServletInputStream;
import javax.servlet.http.HttpServletRequest;

/** A request's body on its way into memory. It holds no thread while it waits. Safe for any thread. */
public final class Upload implements ReadListener {
    private static final int FIRST_BYTES = 16 << 10;

    private final HttpServletRequest request;
    private final long announced;
    private final int maxBytes;
    private final String ifLarger;
    private final IntPredicate room;
    private final CompletableFuture<Upload> whole = new CompletableFuture<>();
    private byte[] bytes = new byte[0];
    private int length;

    /**
     * Makes one that has yet to start.
     *
     * @param ifLarger tells the sender of a larger body what to do
     * @param room reserves so many more bytes of memory, if they can be had
     */
    public Upload(HttpServletRequest request, int maxBytes, String ifLarger, IntPredicate room) {
        this.request = request;
        this.announced = request.getContentLengthLong();
        this.maxBytes = maxBytes;
        this.ifLarger = ifLarger;
        this.room = room;
    }

    /** Completes with the body's last byte, or fails with a {@link HttpRefusal}. */
    public CompletableFuture<Upload> whole() {
        return whole;
    }

    public synchronized void start() {
        read(() -> {
            // Before the first read, so that a client which waits for "100 Continue" need not send what is refused.
            if (announced > 0) {
                growTo(announced);
            }
            request.getInputStream().setReadListener(this);
        });
    }

    /** Gives it up, unless it is whole. */
    public synchronized void refuse(HttpRefusal refusal) {
        whole.completeExceptionally(refusal);
    }

    public synchronized int length() {
        return length;
    }

    public synchronized InputStream open() {
        return new ByteArrayInputStream(bytes, 0, length);
    }

    /** Drops the buffer, which the container would keep alive through this listener, and returns how many bytes were reserved. */
    public synchronized int discard() {
        int reserved = bytes.length;
        bytes = new byte[0];
        length = 0;
        return reserved;
    }

    @Override
    public synchronized void onDataAvailable() {
        read(() -> {
            ServletInputStream in = request.getInputStream();
            while (in.isReady() && readSome(in)) {}
        });
    }

    @Override
    public synchronized void onAllDataRead() {
        whole.complete(this);
    }

    @Override
    public void onError(Throwable cause) {
        boolean idle = cause instanceof TimeoutException || cause.getCause() instanceof TimeoutException;
        refuse(
                idle
                        ? new HttpRefusal(408, "The body stopped coming. Nothing was published.")
                        : new HttpRefusal(400, "The body broke off before its end. Nothing was published."));
    }

    private boolean readSome(ServletInputStream in) throws IOException {
        if (length < bytes.length) {
            int count = in.read(bytes, length, bytes.length - length);
            length += Math.max(0, count);
            return count >= 0;
        }
        int next = in.read();
        if (next >= 0) {
            growTo(Math.max(length + 1L, Math.min(maxBytes, Math.max(FIRST_BYTES, 2L * length))));
            bytes[length++] = (byte) next;
        }
        return next >= 0;
    }

    private void growTo(long size) {
        if (size > maxBytes) {
            throw new HttpRefusal(
                    413, "The body is over " + maxBytes + " bytes. " + ifLarger + " Nothing was published.");
        }
        if (!room.test((int) size - bytes.length)) {
            throw HttpRefusal.busy("Other requests' bodies take all the memory that is set aside for them. Try again.");
        }
        bytes = Arrays.copyOf(bytes, (int) size);
    }

    private interface Reading {
        void run() throws IOException;
    }

    private void read(Reading reading) {
        try {
            if (!whole.isDone()) {
                reading.run();
            }
        } catch (HttpRefusal refusal) {
            refuse(refusal);
        } catch (IOException | RuntimeException e) {
            onError(e);
        }
    }
}

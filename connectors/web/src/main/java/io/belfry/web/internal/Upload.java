package io.belfry.web.internal;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.IntPredicate;
import javax.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/** A request's body on its way into memory. It holds no thread while it waits. Safe for any thread. */
public final class Upload implements AsyncExchange.Sink {
    private static final int FIRST_BYTES = 16 << 10;

    private final int maxBytes;
    private final String ifLarger;
    private final IntPredicate room;

    /** Never completed under this object's lock, since what follows takes the exchange's, which comes first. */
    private final CompletableFuture<Upload> whole = new CompletableFuture<>();

    private byte[] bytes = new byte[0];
    private int length;

    /**
     * Makes one that has yet to start.
     *
     * @param ifLarger tells the sender of a larger body what to do
     * @param room reserves so many more bytes of memory, if they can be had
     */
    public Upload(int maxBytes, String ifLarger, IntPredicate room) {
        this.maxBytes = maxBytes;
        this.ifLarger = ifLarger;
        this.room = room;
    }

    /** Completes with the body's last byte, or fails with a {@link HttpRefusal}. */
    public CompletableFuture<Upload> whole() {
        return whole;
    }

    public void start(HttpServletRequest request, AsyncExchange exchange) {
        try {
            // Before the first read, so that a client which waits for "100 Continue" need not send what is refused.
            growTo(request.getContentLengthLong());
            exchange.receive(this);
        } catch (HttpRefusal refusal) {
            refuse(refusal);
        }
    }

    /** Gives it up, unless it is whole. */
    public void refuse(HttpRefusal refusal) {
        whole.completeExceptionally(refusal);
    }

    public synchronized int length() {
        return length;
    }

    public synchronized InputStream open() {
        return new ByteArrayInputStream(bytes, 0, length);
    }

    /** Drops the buffer, which may otherwise live as long as the request, and returns how many bytes were reserved. */
    public synchronized int discard() {
        int reserved = bytes.length;
        bytes = new byte[0];
        length = 0;
        return reserved;
    }

    @Override
    public void accept(byte[] piece, int count) {
        try {
            append(piece, count);
        } catch (HttpRefusal refusal) {
            refuse(refusal);
        }
    }

    @Override
    public void finish() {
        whole.complete(this);
    }

    @Override
    public void abandon(@Nullable Throwable cause) {
        boolean idle =
                cause != null && (cause instanceof TimeoutException || cause.getCause() instanceof TimeoutException);
        refuse(
                idle
                        ? new HttpRefusal(408, "The body stopped coming. Nothing was published.")
                        : new HttpRefusal(400, "The body broke off before its end. Nothing was published."));
    }

    private synchronized void append(byte[] piece, int count) {
        if (count > bytes.length - length) {
            growTo(Math.max((long) length + count, Math.min(maxBytes, Math.max(FIRST_BYTES, 2L * bytes.length))));
        }
        if (!whole.isDone()) {
            System.arraycopy(piece, 0, bytes, length, count);
            length += count;
        }
    }

    /** Does nothing once it has been given up, since nobody would give that memory back. */
    private synchronized void growTo(long size) {
        if (size <= bytes.length || whole.isDone()) {
            return;
        }

        if (size > maxBytes) {
            throw new HttpRefusal(
                    413, "The body is over " + maxBytes + " bytes. " + ifLarger + " Nothing was published.");
        }
        if (!room.test((int) size - bytes.length)) {
            throw HttpRefusal.busy("Other requests' bodies take all the memory that is set aside for them. Try again.");
        }
        bytes = Arrays.copyOf(bytes, (int) size);
    }
}

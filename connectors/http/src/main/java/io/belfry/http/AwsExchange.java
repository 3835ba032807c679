package io.belfry.http;

import io.belfry.http.spool.Spool;
import io.belfry.http.wire.Answer;
import java.io.IOException;
import java.time.Duration;
import javax.servlet.AsyncContext;
import javax.servlet.AsyncEvent;
import javax.servlet.AsyncListener;
import javax.servlet.ReadListener;
import javax.servlet.ServletInputStream;
import javax.servlet.ServletOutputStream;
import javax.servlet.WriteListener;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one request and its answer. No call waits for the client, and once it has ended none touches the
 * container's objects, which are used again. Safe for any thread.
 */
final class AwsExchange implements ReadListener, WriteListener, AsyncListener {
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final int READ_SIZE = 8192;

    /** How much of an unwanted body is read and discarded. A client that is cut off while sending sees a reset, not the error. */
    private static final long MAX_DISCARDED = 64 << 20;

    /** Where a body goes. */
    interface Sink {
        void accept(byte[] bytes, int length);

        /** All has come. Called without the exchange's lock. */
        void finish();

        /** The rest will not come. */
        void abandon();
    }

    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final AsyncContext async;
    private final Runnable onEnd;
    private @Nullable Sink sink;
    private @Nullable Spool outgoing;
    private long discarded;
    private boolean listening;
    private boolean read;
    private boolean written;
    private boolean ended;

    private AwsExchange(HttpServletRequest request, HttpServletResponse response, Runnable onEnd) {
        this.request = request;
        this.response = response;
        this.onEnd = onEnd;
        async = request.startAsync();
    }

    /** Takes a request over from the container's thread. */
    static AwsExchange begin(HttpServletRequest request, HttpServletResponse response, Runnable onEnd) {
        var exchange = new AwsExchange(request, response, onEnd);
        exchange.async.setTimeout(LIMIT.toMillis());
        exchange.async.addListener(exchange);
        return exchange;
    }

    synchronized void receive(Sink body) {
        sink = body;
        listen();
    }

    synchronized boolean hasEnded() {
        return ended;
    }

    /** Sends the first answer that it is given. What is still to come of the request is discarded. */
    synchronized void send(Answer answer) {
        if (ended || outgoing != null) {
            answer.body().close();
            return;
        }
        outgoing = answer.body();
        abandonSink();
        if (!listening) {
            if (request.getHeader("Expect") == null) {
                listen();
            } else {
                // The client is waiting to be asked for its body.
                read = true;
            }
        }
        try {
            response.setStatus(answer.status());
            answer.headers().forEach(response::setHeader);
            response.setContentLength(answer.body().size());
            response.getOutputStream().setWriteListener(this);
        } catch (IOException | IllegalStateException e) {
            onError(e);
        }
    }

    @Override
    public synchronized void onDataAvailable() throws IOException {
        if (ended) {
            return;
        }
        ServletInputStream in = request.getInputStream();
        long declared = request.getContentLengthLong();
        byte[] buffer = new byte[declared > 0 && declared < READ_SIZE ? (int) declared : READ_SIZE];
        while (!ended && !read && in.isReady()) {
            int length = in.read(buffer);
            if (length < 0) {
                return;
            }
            if (sink != null) {
                sink.accept(buffer, length);
            } else {
                discarded += length;
                read = discarded > MAX_DISCARDED;
            }
        }
        completeIfDone();
    }

    @Override
    public void onAllDataRead() {
        Sink whole;
        synchronized (this) {
            whole = sink;
            sink = null;
            read = true;
            completeIfDone();
        }
        if (whole != null) {
            whole.finish();
        }
    }

    @Override
    public synchronized void onWritePossible() throws IOException {
        if (ended || written || outgoing == null) {
            return;
        }
        ServletOutputStream out = response.getOutputStream();
        while (out.isReady()) {
            byte[] piece = outgoing.read();
            if (piece == null) {
                written = true;
                completeIfDone();
                return;
            }
            out.write(piece);
        }
    }

    /** The client has gone or stalled. */
    @Override
    public void onError(Throwable failure) {
        giveUp();
    }

    @Override
    public void onError(AsyncEvent event) {
        giveUp();
    }

    @Override
    public void onTimeout(AsyncEvent event) {
        giveUp();
    }

    @Override
    public void onComplete(AsyncEvent event) {
        end();
    }

    @Override
    public void onStartAsync(AsyncEvent event) {}

    private void listen() {
        listening = true;
        try {
            request.getInputStream().setReadListener(this);
        } catch (IOException e) {
            onError(e);
        }
    }

    private void completeIfDone() {
        if (read && written && end()) {
            async.complete();
        }
    }

    /** Ends the exchange, with an error status if one can still be set, so that a connected client does not see a success. */
    private synchronized void giveUp() {
        if (end()) {
            try {
                if (!response.isCommitted()) {
                    response.setStatus(
                            read ? HttpServletResponse.SC_SERVICE_UNAVAILABLE : HttpServletResponse.SC_REQUEST_TIMEOUT);
                    response.setHeader("Connection", "close");
                }
                async.complete();
            } catch (IllegalStateException e) {
                // The container has ended it already.
            }
        }
    }

    /** Tells whether this was the call that ended it. */
    private synchronized boolean end() {
        if (ended) {
            return false;
        }
        ended = true;
        abandonSink();
        if (outgoing != null) {
            outgoing.close();
        }
        onEnd.run();
        return true;
    }

    private void abandonSink() {
        if (sink != null) {
            sink.abandon();
            sink = null;
        }
    }
}

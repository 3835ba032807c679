package io.belfry.web.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.model.internal.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One asynchronous request, and the way back to its client. No method blocks. Safe for any thread: the container reuses
 * a request and a response once they have ended, and this never touches them after that.
 */
public final class AsyncExchange {
    private static final Logger LOG = LoggerFactory.getLogger(AsyncExchange.class);
    private static final int READ_SIZE = 8192;

    /** Where a request's body goes. Its last call is either {@link #finish} or {@link #abandon}. */
    public interface Sink {
        void accept(byte[] bytes, int length);

        /** All has come. Called without the exchange's lock. */
        void finish();

        /** The rest will not come. The cause is null unless reading failed, and then the sink may still answer. */
        void abandon(@Nullable Throwable cause);
    }

    /** One call on the output, which must be ready for it. */
    private interface Step {
        void take(ServletOutputStream out) throws IOException;
    }

    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final AsyncContext context;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** The pending writes. The queue stays short because each sender waits for its last write before it sends more. */
    private final Queue<Step> steps = new ArrayDeque<>();

    private final Queue<CompletableFuture<Boolean>> unwritten = new ArrayDeque<>();
    private @Nullable Sink sink;
    private @Nullable ServletOutputStream out;
    private long discardable;
    private boolean listening;
    private boolean doneReading;
    private boolean begun;
    private boolean answered;
    private boolean over;

    /**
     * Takes a request over from the container's thread.
     *
     * @param limit how long it may take, to its answer's last byte; zero for no limit
     * @param discardable how much of an unwanted body is read, since a client that is cut off while sending may miss the answer
     */
    public AsyncExchange(HttpServletRequest request, HttpServletResponse response, Duration limit, long discardable) {
        this.request = request;
        this.response = response;
        this.discardable = discardable;
        context = request.startAsync();
        context.setTimeout(limit.toMillis());
        context.addListener(new Ending());
    }

    /** Completes when it has ended, for any reason. Dependent actions must not block. */
    public CompletionStage<Void> ended() {
        return ended;
    }

    public synchronized boolean hasEnded() {
        return over;
    }

    /** Reads the body into the sink as it comes, until an answer begins. */
    public synchronized void receive(Sink body) {
        if (begun || over) {
            body.abandon(null);
        } else {
            sink = body;
            listen();
        }
    }

    /** Runs a part of the request's work, and sends an error response if it throws. */
    public void attempt(Runnable work) {
        try {
            work.run();
        } catch (HttpRefusal refusal) {
            refuse(refusal);
        } catch (IllegalArgumentException e) {
            refuse(new HttpRefusal(400, String.valueOf(e.getMessage())));
        } catch (RuntimeException | Error e) {
            LOG.error("A request failed", e);
            refuse(new HttpRefusal(500, "The request failed. This member's log has the cause."));
        }
    }

    public void refuse(HttpRefusal refusal) {
        Map<String, String> headers = new HashMap<>(refusal.headers);
        // With a body unread, Jetty would otherwise reset the connection, and the client might never see the answer.
        headers.put("Connection", "close");
        answer(refusal.status, headers, Json.write(Map.of("error", String.valueOf(refusal.getMessage()))) + "\n");
    }

    /** Answers with JSON, unless an answer has begun. */
    public void answer(int status, Map<String, String> headers, String json) {
        answer(status, headers, "application/json", json.getBytes(UTF_8));
    }

    /** Answers with a body of any type, unless an answer has begun. */
    public synchronized void answer(int status, Map<String, String> headers, String type, byte[] body) {
        if (!begun && !over) {
            describe(type);
            steps.add(output -> output.write(body));
            steps.add(output -> markAnswered());
            beginAnswer(status, headers, body.length);
        }
    }

    /** Answers with a spooled body and no header but its own, unless an answer has begun. It closes the body either way. */
    public synchronized void answer(Answer answer) {
        Spool body = answer.body();
        if (begun || over) {
            body.close();
        } else {
            var unused = ended.thenRun(body::close);
            steps.add(output -> writeNext(body, output));
            beginAnswer(answer.status(), answer.headers(), body.size());
        }
    }

    /** Starts a Server-Sent Events response, which stays open. */
    public synchronized void beginStream() {
        if (!over) {
            // Keeps nginx from holding events back.
            response.setHeader("X-Accel-Buffering", "no");
            describe("text/event-stream;charset=utf-8");
            steps.add(ServletOutputStream::flush);
            begin(200);
        }
    }

    /** Writes and flushes each piece, and tells whether the operating system took them all. */
    public synchronized CompletableFuture<Boolean> send(ByteBuffer... pieces) {
        if (over) {
            return CompletableFuture.completedFuture(false);
        }
        CompletableFuture<Boolean> written = new CompletableFuture<>();
        unwritten.add(written);
        for (ByteBuffer piece : pieces) {
            steps.add(output -> output.write(piece.array(), piece.arrayOffset() + piece.position(), piece.remaining()));
            steps.add(ServletOutputStream::flush);
        }
        steps.add(output -> {
            // Jetty is ready after a failed flush too, and reports it later. Another write, even of nothing, throws.
            output.write(new byte[0]);
            unwritten.remove().complete(true);
        });
        proceed();
        return written;
    }

    public synchronized boolean isWriting() {
        return !steps.isEmpty();
    }

    /** Ends it at once. If bytes are still waiting, the container cuts the connection. */
    public synchronized void end() {
        boolean open = !over;
        over = true;
        abandonSink(null);
        steps.clear();
        unwritten.forEach(written -> written.complete(false));
        unwritten.clear();
        ended.complete(null);
        if (open) {
            try {
                context.complete();
            } catch (IllegalStateException e) {
                LOG.debug("The container had ended the request", e);
            }
        }
    }

    private void listen() {
        listening = true;
        Reading reading = new Reading();
        try {
            request.getInputStream().setReadListener(reading);
        } catch (IOException | IllegalStateException e) {
            reading.onError(e);
        }
    }

    private void abandonSink(@Nullable Throwable cause) {
        Sink abandoned = sink;
        sink = null;
        if (abandoned != null) {
            abandoned.abandon(cause);
        }
    }

    private void describe(String type) {
        response.setContentType(type);
        response.setHeader("Cache-Control", "no-store");
        response.setHeader("X-Content-Type-Options", "nosniff");
    }

    /** Starts the answer, and discards what is still to come of the request. */
    private void beginAnswer(int status, Map<String, String> headers, int length) {
        begun = true;
        abandonSink(null);
        // A client that expects "100 Continue" sends nothing until it is asked to.
        if (discardable == 0 || (!listening && request.getHeader("Expect") != null)) {
            doneReading = true;
        } else if (!listening) {
            listen();
        }
        headers.forEach(response::setHeader);
        response.setContentLength(length);
        begin(status);
    }

    private void begin(int status) {
        begun = true;
        try {
            response.setStatus(status);
            ServletOutputStream output = response.getOutputStream();
            output.setWriteListener(new Writing(output));
        } catch (IOException | IllegalStateException e) {
            lose(e);
        }
    }

    private void writeNext(Spool body, ServletOutputStream output) throws IOException {
        byte[] piece = body.read();
        if (piece == null) {
            markAnswered();
        } else {
            steps.add(next -> writeNext(body, next));
            output.write(piece);
        }
    }

    private void markAnswered() {
        answered = true;
        if (doneReading) {
            end();
        }
    }

    private void stopReading() {
        doneReading = true;
        if (answered) {
            end();
        }
    }

    private void proceed() {
        try {
            while (!over && out != null && !steps.isEmpty() && out.isReady()) {
                steps.remove().take(out);
            }
        } catch (IOException | IllegalStateException e) {
            lose(e);
        }
    }

    /** Ends it, with an error status if one can still be set, so that a client which is still there does not see a success. */
    private synchronized void lose(@Nullable Throwable cause) {
        LOG.debug("A client has gone or stalled", cause);
        if (!over && !response.isCommitted()) {
            response.setStatus(doneReading ? 503 : 408);
            response.setHeader("Connection", "close");
        }
        end();
    }

    private final class Reading implements ReadListener {
        @Override
        public void onDataAvailable() {
            synchronized (AsyncExchange.this) {
                try {
                    if (!over) {
                        read(request.getInputStream(), request.getContentLengthLong());
                    }
                } catch (IOException | IllegalStateException e) {
                    onError(e);
                }
            }
        }

        @Override
        public void onAllDataRead() {
            Sink whole;
            synchronized (AsyncExchange.this) {
                whole = sink;
                sink = null;
                stopReading();
            }
            if (whole != null) {
                whole.finish();
            }
        }

        @Override
        public void onError(Throwable cause) {
            synchronized (AsyncExchange.this) {
                abandonSink(cause);
                if (begun) {
                    stopReading();
                } else {
                    lose(cause);
                }
            }
        }

        private void read(ServletInputStream in, long announced) throws IOException {
            byte[] buffer = new byte[announced > 0 && announced < READ_SIZE ? (int) announced : READ_SIZE];
            for (int length; !over && !doneReading && in.isReady() && (length = in.read(buffer)) >= 0; ) {
                if (sink != null) {
                    sink.accept(buffer, length);
                } else if (length > discardable) {
                    stopReading();
                } else {
                    discardable -= length;
                }
            }
        }
    }

    private final class Writing implements WriteListener {
        private final ServletOutputStream output;

        Writing(ServletOutputStream output) {
            this.output = output;
        }

        @Override
        public void onWritePossible() {
            synchronized (AsyncExchange.this) {
                out = output;
                proceed();
            }
        }

        @Override
        public void onError(Throwable cause) {
            lose(cause);
        }
    }

    private final class Ending implements AsyncListener {
        @Override
        public void onComplete(AsyncEvent event) {
            synchronized (AsyncExchange.this) {
                over = true;
                end();
            }
        }

        @Override
        public void onError(AsyncEvent event) {
            lose(event.getThrowable());
        }

        @Override
        public void onTimeout(AsyncEvent event) {
            lose(null);
        }

        @Override
        public void onStartAsync(AsyncEvent event) {}
    }
}

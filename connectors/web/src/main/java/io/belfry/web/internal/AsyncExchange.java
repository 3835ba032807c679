package io.belfry.web.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.model.internal.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.servlet.AsyncContext;
import javax.servlet.AsyncEvent;
import javax.servlet.AsyncListener;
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

    /** One call on the output, which must be ready for it. */
    private interface Step {
        void take(ServletOutputStream out) throws IOException;
    }

    private final AsyncContext context;
    private final HttpServletResponse response;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    /** The pending writes. The queue stays short because each sender waits for its last write before it sends more. */
    private final Queue<Step> steps = new ArrayDeque<>();

    private final Queue<CompletableFuture<Boolean>> unwritten = new ArrayDeque<>();
    private @Nullable ServletOutputStream out;
    private boolean begun;
    private boolean over;

    AsyncExchange(HttpServletRequest request, HttpServletResponse response) {
        this.response = response;
        context = request.startAsync();
        context.setTimeout(0);
        context.addListener(new Ending());
    }

    /** Completes when it has ended, for any reason. Dependent actions must not block. */
    public CompletionStage<Void> ended() {
        return ended;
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
            response.setContentLength(body.length);
            headers.forEach(response::setHeader);
            steps.add(output -> output.write(body));
            steps.add(output -> end());
            begin(status, type);
        }
    }

    /** Starts a Server-Sent Events response, which stays open. */
    public synchronized void beginStream() {
        if (!over) {
            // Keeps nginx from holding events back.
            response.setHeader("X-Accel-Buffering", "no");
            steps.add(ServletOutputStream::flush);
            begin(200, "text/event-stream;charset=utf-8");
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
        if (!over) {
            over = true;
            try {
                context.complete();
            } catch (IllegalStateException e) {
                LOG.debug("The container had ended the request", e);
            }
        }
        steps.clear();
        unwritten.forEach(written -> written.complete(false));
        unwritten.clear();
        ended.complete(null);
    }

    private void begin(int status, String type) {
        begun = true;
        try {
            response.setStatus(status);
            response.setContentType(type);
            response.setHeader("Cache-Control", "no-store");
            response.setHeader("X-Content-Type-Options", "nosniff");
            ServletOutputStream output = response.getOutputStream();
            output.setWriteListener(new Writing(output));
        } catch (IOException | IllegalStateException e) {
            lose(e);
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

    private void lose(@Nullable Throwable cause) {
        LOG.debug("A client has gone", cause);
        end();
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
            end();
        }

        @Override
        public void onStartAsync(AsyncEvent event) {}
    }
}

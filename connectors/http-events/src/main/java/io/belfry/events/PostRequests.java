package io.belfry.events;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.admin.BrokerView;
import io.belfry.model.internal.EventFile;
import io.belfry.model.internal.EventLimits;
import io.belfry.model.internal.Json;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.web.internal.AsyncExchange;
import io.belfry.web.internal.HttpRefusal;
import io.belfry.web.internal.Query;
import io.belfry.web.internal.Upload;
import io.belfry.web.internal.WebThreads;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.servlet.http.HttpServletRequest;

/** The requests that publish, bounded in number and in bytes. Safe for any thread. */
final class PostRequests implements AutoCloseable {
    /** Guards against CSRF: no HTML form can send these types, and a cross-origin script needs CORS consent, which is never given. */
    private static final Pattern JSON_TYPE =
            Pattern.compile("(?i)\\s*application/(json|jsonl|x-jsonlines|x-ndjson|ndjson|[\\w.-]+\\+json)\\s*(;.*)?");

    private final NotificationProviderService broker;
    private final BrokerView view;
    private final MemoryAccount memory;
    private final Supplier<EventsSettings> settings;
    private final ScheduledExecutorService timer = WebThreads.timer("events-deadline");
    private final ExecutorService publishers = WebThreads.onDemand("events-publish");
    // These limit the memory of parsed events. They are separate, so that a publisher waiting for a slow subscriber
    // delays no check.
    private final ParseSemaphore checking = new ParseSemaphore(EventFile.memoryAtMost(Integer.MAX_VALUE));
    private final ParseSemaphore sending = new ParseSemaphore(EventFile.memoryAtMost(Integer.MAX_VALUE));

    private final Set<Upload> inFlight = new HashSet<>();
    private long heldBytes;
    private boolean closed;

    PostRequests(
            NotificationProviderService broker,
            BrokerView view,
            MemoryAccount memory,
            Supplier<EventsSettings> settings) {
        this.memory = memory;
        this.broker = broker;
        this.view = view;
        this.settings = settings;
    }

    void accept(HttpServletRequest request, Query query, AsyncExchange exchange) {
        requireJson(request);
        PostedEvents batch =
                new PostedEvents(broker, new EventLimits(view.maxEventBytes(), view.maxEventDepth()), query);
        EventsSettings limits = settings.get();
        Upload upload = new Upload(
                limits.maxBodyBytes(),
                "Send it in parts, or raise body.max.bytes in " + EventsSettings.PID + ".",
                this::reserve);
        Future<?> deadline = enter(upload, limits);
        var unused = upload.whole().whenComplete((body, failure) -> {
            deadline.cancel(false);
            if (failure instanceof HttpRefusal refusal) {
                leave(upload);
                exchange.refuse(refusal);
                return;
            }
            try {
                publishers.execute(() -> exchange.attempt(() -> publish(batch, upload, exchange)));
            } catch (RejectedExecutionException e) {
                leave(upload);
                exchange.refuse(HttpRefusal.stopping());
            }
        });
        upload.start(request, exchange);
    }

    @Override
    public void close() {
        List<Upload> uploads;
        synchronized (this) {
            closed = true;
            uploads = List.copyOf(inFlight);
        }
        uploads.forEach(upload -> upload.refuse(HttpRefusal.stopping()));
        timer.shutdown();
        publishers.shutdownNow();
        WebThreads.awaitEnd(publishers);
    }

    private static void requireJson(HttpServletRequest request) {
        if (!JSON_TYPE
                .matcher(Objects.requireNonNullElse(request.getHeader("Content-Type"), ""))
                .matches()) {
            throw new HttpRefusal(415, "Send the header Content-Type: application/json, or application/x-ndjson.");
        }
        String encoding = request.getHeader("Content-Encoding");
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            throw new HttpRefusal(415, "The body cannot be compressed. Send it without a Content-Encoding.");
        }
    }

    /** Frees the request's slot before answering, so that a client which waits for each answer always finds a free slot. */
    private void publish(PostedEvents batch, Upload upload, AsyncExchange exchange) {
        Map<String, Object> outcome;
        try {
            outcome = batch.publish(upload, checking, sending, memory);
        } finally {
            leave(upload);
            // An interrupted thread's write would close the connection.
            Thread.interrupted();
        }
        exchange.answer(outcome.containsKey("error") ? 502 : 200, Map.of(), Json.write(outcome) + "\n");
    }

    private synchronized Future<?> enter(Upload upload, EventsSettings limits) {
        if (closed) {
            throw HttpRefusal.stopping();
        }
        if (inFlight.size() >= limits.maxPosts()) {
            throw HttpRefusal.busy("This member has as many requests in flight as posts.max allows, "
                    + limits.maxPosts() + ". Try again.");
        }
        inFlight.add(upload);
        long millis = limits.bodyDeadline().toMillis();
        return timer.schedule(
                () -> upload.refuse(new HttpRefusal(
                        408, "The body did not arrive within " + millis + " ms. Nothing was published.")),
                millis,
                TimeUnit.MILLISECONDS);
    }

    private synchronized boolean reserve(int bytes) {
        if (heldBytes + bytes > settings.get().maxHeldBytes() || !memory.tryAdd(bytes)) {
            return false;
        }
        heldBytes += bytes;
        return true;
    }

    private void leave(Upload upload) {
        int bytes = upload.discard();
        memory.add(-bytes);
        synchronized (this) {
            heldBytes -= bytes;
            inFlight.remove(upload);
        }
    }
}

package io.belfry.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.Event;
import io.belfry.api.EventListener;
import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.model.internal.EventObserver;
import io.belfry.model.internal.Json;
import io.belfry.model.internal.SharedQueueMemory;
import io.belfry.web.internal.AsyncExchange;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * One subscription, written to its reader as Server-Sent Events. A call returns when the operating system has the
 * bytes, so the only queue is the subscription's own, and a reader that stalls is a listener that blocks.
 */
final class EventStream implements EventListener<JsonNotification>, EventObserver, SharedQueueMemory.Holder {
    static final String CROWDED =
            "The streams of this member hold as much as streams.max.bytes or its memory budget allows.";
    private static final long IDLE = Long.MIN_VALUE;

    private final AsyncExchange exchange;
    private final SharedLines lines;
    private final SharedQueueMemory sharedMemory;
    private final CompletableFuture<ListenerRegistration> registration = new CompletableFuture<>();

    private volatile long busySince = IDLE;

    EventStream(AsyncExchange exchange, SharedLines lines, SharedQueueMemory sharedMemory) {
        this.sharedMemory = sharedMemory;
        this.lines = lines;
        this.exchange = exchange;
    }

    @Override
    public SharedQueueMemory sharedMemory() {
        return sharedMemory;
    }

    /** How long its reader has kept the present event or notice waiting, or -1 if there is none. */
    long waitedNanos(long now) {
        long since = busySince;
        return since == IDLE ? -1 : Math.max(0, now - since);
    }

    /** Starts the response. Events that arrive earlier wait for this call. */
    void open(ListenerRegistration made, String member) {
        exchange.beginStream();
        registration.complete(made);
        var unusedStage = made.spread().whenComplete((known, failure) -> {
            if (failure != null) {
                exchange.end();
                return;
            }
            Map<String, Object> subscription = new LinkedHashMap<>();
            subscription.put("subscription", made.id());
            subscription.put("group", made.group());
            subscription.put("member", member);
            var unused = exchange.send(notice("subscribed", subscription));
        });
    }

    @Override
    public void onEvent(Event<JsonNotification> event) {
        ListenerRegistration own = registration.join();
        if (!write(event)) {
            // Returning would count the event as delivered.
            own.close();
            throw new IllegalStateException("The stream's connection has ended.");
        }
    }

    @Override
    public void onMissed(long count) {
        registration.join();
        busySince = System.nanoTime();
        exchange.send(notice("missed", Map.of("missed", count))).join();
        busySince = IDLE;
    }

    /** Writes a comment, since only a write shows that an idle connection has ended. */
    void beat() {
        if (!exchange.isWriting()) {
            // In two writes: on a closed connection the first still succeeds, but causes a reset that fails the second.

            var unused = exchange.send(bytesOf(":"), bytesOf("\n"));
        }
    }

    /** Tells the reader why it ends, if that can be written at once. */
    void end(String reason) {
        var unused = exchange.send(notice("closed", Map.of("reason", reason)));
        exchange.end();
    }

    private boolean write(Event<?> event) {
        busySince = System.nanoTime();
        try (SharedLines.Line line = lines.of(event)) {
            ByteBuffer bytes = line.bytes();
            if (!sharedMemory.hold(line, bytes.limit())) {
                end(CROWDED);
                return false;
            }
            try {
                return exchange.send(bytes).join();
            } finally {
                sharedMemory.release(line);
            }
        } finally {
            busySince = IDLE;
        }
    }

    private static ByteBuffer notice(String name, Map<String, Object> data) {
        return bytesOf("event: " + name + "\ndata: " + Json.write(data) + "\n\n");
    }

    private static ByteBuffer bytesOf(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }
}

package io.belfry.events;

import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.NotificationFilter;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Overflow;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.admin.BrokerView;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.GroupNames;
import io.belfry.model.internal.SharedQueueMemory;
import io.belfry.model.internal.Words;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.web.internal.AsyncExchange;
import io.belfry.web.internal.HttpRefusal;
import io.belfry.web.internal.Query;
import io.belfry.web.internal.WebThreads;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open streams, bounded in number and in the memory of their queues. Safe for any thread. */
final class Streams implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Streams.class);

    private final NotificationProviderService broker;
    private final BrokerView view;
    private final Supplier<EventsSettings> settings;
    private final ScheduledExecutorService timer = WebThreads.timer("events-heartbeat");
    private final Map<EventStream, ListenerRegistration> open = new ConcurrentHashMap<>();
    private final MemoryAccount memory;
    private final SharedLines lines;
    private final SharedQueueMemory sharedMemory = new SharedQueueMemory();
    private final AtomicBoolean roomAsked = new AtomicBoolean();
    private @Nullable Future<?> heartbeat;
    private boolean closed;

    Streams(
            NotificationProviderService broker,
            BrokerView view,
            MemoryAccount memory,
            Supplier<EventsSettings> settings) {
        this.memory = memory;
        this.lines = new SharedLines(memory);
        this.broker = broker;
        this.view = view;
        this.settings = settings;
    }

    synchronized void accept(Query query, AsyncExchange exchange) {
        if (closed) {
            throw HttpRefusal.stopping();
        }
        limitMemory();
        EventStream stream = new EventStream(exchange, lines, sharedMemory);
        ListenerRegistration registration;
        try {
            SubscriptionBuilder<JsonNotification> builder = builderFor(query);
            int max = settings.get().maxStreams();
            if (open.size() >= max) {
                throw HttpRefusal.busy(
                        "This member has as many streams as streams.max allows, " + max + ". Try another.");
            }
            registration = builder.toEvents(stream);
        } catch (IllegalStateException e) {
            throw HttpRefusal.busy(String.valueOf(e.getMessage()));
        }
        open.put(stream, registration);
        // Closing waits for the listener, which the container's thread must not.
        var unused = exchange.ended().thenRunAsync(() -> forget(stream), timer);
        stream.open(registration, view.memberName());
    }

    /** Starts or restarts the heartbeats, and sets the memory limit, from the current settings. */
    synchronized void pace() {
        limitMemory();
        if (heartbeat != null) {
            heartbeat.cancel(false);
        }
        long millis = settings.get().heartbeat().toMillis();
        heartbeat = timer.scheduleWithFixedDelay(
                () -> open.keySet().forEach(EventStream::beat), millis, millis, TimeUnit.MILLISECONDS);
    }

    @Override
    public synchronized void close() {
        closed = true;
        // Drops the callback: the broker may keep this object for a while, and must not pin this bundle through it.
        sharedMemory.limit(settings.get().maxStreamBytes(), null);
        open.keySet().forEach(stream -> stream.end("This member is stopping, or its broker is."));
        timer.shutdown();
        open.keySet().forEach(this::forget);
        WebThreads.awaitEnd(timer);
    }

    private void limitMemory() {
        sharedMemory.limit(Math.min(settings.get().maxStreamBytes(), memory.budget() / 4 * 3), this::askForRoom);
    }

    private void askForRoom() {
        if (roomAsked.compareAndSet(false, true)) {
            try {
                timer.execute(this::makeRoom);
            } catch (RejectedExecutionException e) {
                LOG.trace("Every stream is ending anyway.", e);
            }
        }
    }

    /** Ends the streams whose readers have stalled longest, so that they do not cost the others their events. */
    private void makeRoom() {
        roomAsked.set(false);
        while (sharedMemory.isCrowded()) {
            long now = System.nanoTime();
            Optional<EventStream> stalled = open.keySet().stream()
                    .map(stream -> Map.entry(stream, stream.waitedNanos(now)))
                    .filter(waited -> waited.getValue() >= 0)
                    .max(Map.Entry.comparingByValue())
                    .map(Map.Entry::getKey);
            if (stalled.isEmpty()) {
                return;
            }
            LOG.warn("{} The one that had stalled longest was ended.", EventStream.CROWDED);
            stalled.get().end(EventStream.CROWDED);
            forget(stalled.get());
        }
    }

    private void forget(EventStream stream) {
        ListenerRegistration registration = open.remove(stream);
        if (registration != null) {
            registration.close();
        }
    }

    private SubscriptionBuilder<JsonNotification> builderFor(Query query) {
        String type = query.text("type")
                .orElseThrow(() -> new HttpRefusal(
                        400, "The parameter type is missing. Give a type's name, or a prefix that ends in *."));
        SubscriptionBuilder<JsonNotification> builder = broker.subscribe(Words.oneType("type", type))
                .group(query.text("group").orElseGet(() -> GroupNames.unique("http")))
                .selector(query.text("policy").map(Selectors::parse).orElse(Selectors.local()))
                .filter(query.text("filter").map(CompiledFilter::parse).orElse(NotificationFilter.any()))
                .overflow(query.word("overflow", Overflow.class).orElse(Overflow.WAIT));
        return query.text("capacity")
                .map(digits -> builder.capacity(Words.positive("capacity", digits, SubscriptionBuilder.MAX_CAPACITY)))
                .orElse(builder);
    }
}

package io.belfry.events;

import io.belfry.api.queue.StartPoint;
import io.belfry.api.queue.TopicService;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.web.internal.AsyncExchange;
import io.belfry.web.internal.HttpRefusal;
import io.belfry.web.internal.Query;
import io.belfry.web.internal.WebThreads;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The open streams of topics, bounded in number. Safe for any thread. */
final class TopicStreams implements AutoCloseable {
    /** How far a client's clock may be ahead, when it asks for what comes from now on. */
    private static final Duration SKEW = Duration.ofSeconds(5);

    private final Supplier<Optional<TopicService>> topics;
    private final MemoryAccount memory;
    private final Supplier<EventsSettings> settings;
    private final ScheduledExecutorService thread = WebThreads.timer("topic-streams");
    private final Set<TopicStream> open = ConcurrentHashMap.newKeySet();
    private boolean closed;

    TopicStreams(Supplier<Optional<TopicService>> topics, MemoryAccount memory, Supplier<EventsSettings> settings) {
        this.topics = topics;
        this.memory = memory;
        this.settings = settings;
    }

    void accept(String topic, Query query, @Nullable String lastEventId, AsyncExchange exchange) {
        Optional<Instant> start = timeIn(query, "start-time");
        Optional<Instant> stop = timeIn(query, "stop-time");
        if (start.filter(time -> time.isAfter(Instant.now().plus(SKEW))).isPresent()) {
            throw new HttpRefusal(400, "start-time is in the future. Leave it out to read what comes from now on.");
        }
        if (stop.isPresent() && start.filter(time -> !stop.get().isBefore(time)).isEmpty()) {
            throw new HttpRefusal(400, "stop-time needs a start-time that is not after it.");
        }
        if (TopicStream.COMPLETE.equals(lastEventId)) {
            // This is what keeps a browser from connecting again.
            exchange.answer(204, Map.of(), "");
            return;
        }
        TopicService service = topics.get()
                .orElseThrow(() -> HttpRefusal.busy(
                        "The topics are not running on this member. They need the feature belfry-queue."));
        var stream = new TopicStream(
                service, topic, start.isPresent(), stop.orElse(Instant.MAX), exchange, memory, thread, settings);
        add(stream);
        var unused = exchange.ended().thenRun(() -> open.remove(stream));
        stream.open(
                lastEventId == null || lastEventId.isEmpty()
                        ? start.map(StartPoint::at).orElse(StartPoint.end())
                        : StartPoint.after(lastEventId));
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        open.forEach(stream -> stream.end(HttpRefusal.stopping()));
        thread.shutdown();
        WebThreads.awaitEnd(thread);
    }

    private synchronized void add(TopicStream stream) {
        int max = settings.get().maxStreams();
        if (closed || open.size() >= max) {
            throw closed
                    ? HttpRefusal.stopping()
                    : HttpRefusal.busy("This member has as many streams of topics as streams.max allows, " + max
                            + ". Try another.");
        }
        open.add(stream);
    }

    /** A {@code +} that was not percent-encoded has become a space. */
    private static Optional<Instant> timeIn(Query query, String name) {
        return query.text(name).map(text -> {
            try {
                return OffsetDateTime.parse(text.replaceFirst(" (\\d\\d:\\d\\d)$", "+$1"))
                        .toInstant();
            } catch (DateTimeParseException e) {
                throw new HttpRefusal(400, name + " must be a time with its zone, such as 2027-01-31T08:00:00Z.");
            }
        });
    }
}

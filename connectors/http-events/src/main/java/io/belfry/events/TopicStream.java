package io.belfry.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Page;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.StartPoint;
import io.belfry.api.queue.TopicService;
import io.belfry.model.internal.Json;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.web.internal.AsyncExchange;
import io.belfry.web.internal.HttpRefusal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One reader of a topic, as Server-Sent Events. It reads a page when the last has been written, so a reader that stalls holds
 * one page and delays nobody. Its steps follow one another, on any thread.
 */
final class TopicStream {
    /** The id of the last event of a stream that has reached its stop time. */
    static final String COMPLETE = "complete";

    private static final int PAGE = 1000;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(20);
    private static final Pattern LINE_END = Pattern.compile("\r\n|[\r\n]");

    private final TopicService topics;
    private final String topic;
    private final Instant stop;
    private final AsyncExchange exchange;
    private final MemoryAccount memory;
    private final Executor thread;
    private final Supplier<EventsSettings> settings;
    private final Instant opened = Instant.now();
    private volatile boolean begun;
    private boolean replaying;

    TopicStream(
            TopicService topics,
            String topic,
            boolean replays,
            Instant stop,
            AsyncExchange exchange,
            MemoryAccount memory,
            Executor thread,
            Supplier<EventsSettings> settings) {
        this.topics = topics;
        this.topic = topic;
        this.replaying = replays;
        this.stop = stop;
        this.exchange = exchange;
        this.memory = memory;
        this.thread = thread;
        this.settings = settings;
    }

    /** The first event has an id too, so that a reader that loses its connection before any entry misses none. */
    void open(StartPoint from) {
        when(topics.read(topic, from, 0, Duration.ZERO), place -> {
            begun = true;
            exchange.beginStream();
            StringBuilder text = new StringBuilder("retry: 1000\n");
            notice(text, "subscribed", Map.of("topic", topic), place.followsGap() ? null : place.marker());
            noteGap(text, place, place.marker());
            send(text, place.marker());
        });
    }

    /** Tells the reader why, if that can be written at once. */
    void end(HttpRefusal why) {
        if (begun) {
            var unused = exchange.send(bytesOf(
                    notice(new StringBuilder(), "closed", Map.of("reason", String.valueOf(why.getMessage())), null)));
            exchange.end();
        } else {
            exchange.refuse(why);
        }
    }

    private void read(String marker) {
        Instant now = Instant.now();
        Duration wait = Collections.min(List.of(settings.get().heartbeat(), LONGEST_WAIT));
        wait = stop.isBefore(now.plus(wait)) ? Duration.between(now, stop) : wait;
        when(
                topics.read(
                        topic, StartPoint.after(marker), PAGE, replaying || wait.isNegative() ? Duration.ZERO : wait),
                page -> write(page, now));
    }

    private void write(Page page, Instant asked) {
        StringBuilder text = new StringBuilder();
        noteGap(text, page, page.entries().isEmpty() ? page.marker() : null);
        List<Entry> entries = page.entries().stream()
                .takeWhile(entry -> !entry.pushed().isAfter(stop))
                .toList();
        for (Entry entry : entries) {
            endReplayIf(entry.pushed().isAfter(opened), text);
            text.append("id: ")
                    .append(entry.marker())
                    .append("\ndata: ")
                    .append(LINE_END.matcher(entry.message().body()).replaceAll("\ndata: "))
                    .append("\n\n");
        }
        boolean complete = entries.size() < page.entries().size() || (page.isLast() && asked.isAfter(stop));
        endReplayIf(complete || page.isLast(), text);
        if (complete) {
            notice(text, "notification-complete", signal("notificationComplete"), COMPLETE);
        }
        send(text, complete ? null : page.marker());
    }

    /** Without text it writes a comment, in two writes, since only those show that an idle connection has ended. */
    private void send(CharSequence text, @Nullable String next) {
        ByteBuffer bytes = bytesOf(text.length() == 0 ? ":" : text);
        int size = bytes.limit();
        if (memory.held() + size > Math.max(size, settings.get().maxStreamBytes()) || !memory.tryAdd(size)) {
            end(HttpRefusal.busy(EventStream.CROWDED));
            return;
        }
        var unused = (text.length() == 0 ? exchange.send(bytes, bytesOf("\n")) : exchange.send(bytes))
                .whenComplete((written, failure) -> memory.add(-size))
                .thenAcceptAsync(
                        written -> {
                            if (written && next != null) {
                                read(next);
                            } else {
                                exchange.end();
                            }
                        },
                        thread);
    }

    private void when(CompletionStage<Page> reading, Consumer<Page> then) {
        var unused = reading.thenAccept(then).exceptionally(failure -> {
            end(refusalOf(Objects.requireNonNullElse(failure.getCause(), failure)));
            return null;
        });
    }

    private void endReplayIf(boolean over, StringBuilder text) {
        if (replaying && over) {
            replaying = false;
            notice(text, "replay-complete", signal("replayComplete"), null);
        }
    }

    private static void noteGap(StringBuilder text, Page page, @Nullable String id) {
        if (page.followsGap()) {
            notice(
                    text,
                    "missed",
                    Map.of(
                            "reason",
                            "Entries that were asked for have left the topic. What follows is the next that it has."),
                    id);
        }
    }

    /** As RFC 8040 sends the notifications of RFC 5277. */
    private static Map<String, Object> signal(String name) {
        Map<String, Object> notification = new LinkedHashMap<>();
        notification.put("eventTime", Instant.now().toString());
        notification.put("nc-notifications:" + name, Map.of());
        return Map.of("ietf-restconf:notification", notification);
    }

    private static StringBuilder notice(StringBuilder text, String name, Map<String, ?> data, @Nullable String id) {
        return text.append("event: ")
                .append(name)
                .append(id == null ? "" : "\nid: " + id)
                .append("\ndata: ")
                .append(Json.write(data))
                .append("\n\n");
    }

    private static HttpRefusal refusalOf(Throwable failure) {
        String why = String.valueOf(failure.getMessage());
        if (!(failure instanceof QueueException refusal)) {
            return HttpRefusal.busy("The topic could not be read: " + failure);
        }
        return switch (refusal.reason()) {
            case NO_SUCH_TOPIC -> new HttpRefusal(404, why);
            case INVALID -> new HttpRefusal(400, why);
            case INVALID_MARKER ->
                new HttpRefusal(400, "Last-Event-ID is not an id that this topic's stream has sent.");
            default -> HttpRefusal.busy(why);
        };
    }

    private static ByteBuffer bytesOf(CharSequence text) {
        return ByteBuffer.wrap(text.toString().getBytes(UTF_8));
    }
}

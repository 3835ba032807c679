package io.belfry.queue.client;

import io.belfry.api.Registration;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.queue.fifo.Fifo;
import io.belfry.queue.internal.PushedTopics;
import io.belfry.queue.parts.Payload;
import io.belfry.queue.state.Command;
import io.belfry.queue.state.PusherCommands;
import io.belfry.queue.state.Total;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lends the pushed topics to their drain. Safe for any thread. */
public final class PushDesk implements PushedTopics {
    private static final int MAX_ERROR_LENGTH = 500;
    private static final String NO_DRAIN =
            "This member cannot push. Install belfry-push-http, belfry-push-amqp or belfry-push-kafka on every member.";

    /** The pusher's attributes of each pushed topic, so that an append need not wait for the machine. */
    private record Pushed(long changes, Map<String, Map<String, String>> attributes) {}

    private final Log log;
    private final Reading reading;
    private final AtomicReference<@Nullable Drain> drain = new AtomicReference<>();
    private final AtomicLong changes = new AtomicLong();
    private volatile Pushed pushed = new Pushed(-1, Map.of());

    public PushDesk(Log log, Reading reading) {
        this.log = log;
        this.reading = reading;
    }

    /** Takes no lock. */
    public void wake() {
        Drain attached = drain.get();
        if (attached != null) {
            attached.wake();
        }
    }

    /** Topics or their settings have changed. Takes no lock. */
    public void onTopics() {
        changes.incrementAndGet();
        wake();
    }

    @Override
    public Registration attach(Drain attached) {
        drain.set(attached);
        return () -> drain.compareAndSet(attached, null);
    }

    @Override
    public List<Topic> assigned() {
        return !log.shard().isLeader()
                ? List.of()
                : log.machine()
                        .look(state -> state.topics().stream()
                                .filter(topic -> topic.settings().isPushed())
                                .map(topic -> new Topic(
                                        topic.name(),
                                        topic.incarnation(),
                                        Attributes.forPusher(topic.settings()),
                                        topic.fifo().row().next() - 1))
                                .toList());
    }

    @Override
    public List<Pending> read(Topic topic, long after, int max, int maxBytes) {
        return log.machine().read(state -> {
            var source = state.find(topic.name());
            List<Pending> entries = new ArrayList<>();
            if (source == null || source.incarnation() != topic.incarnation()) {
                return entries;
            }
            long bytes = 0;
            long position = source.fifo().from(after + 1);
            for (;
                    position != Fifo.NONE && entries.size() < max && bytes < maxBytes;
                    position = source.fifo().from(position + 1)) {
                Payload payload = reading.payload(state, source, position);
                if (payload == null && entries.isEmpty()) {
                    throw new QueueException(
                            Reason.UNAVAILABLE, reading.problem(source).orElse("An entry could not be read."));
                }
                if (payload == null) {
                    break;
                }
                long age = reading.ageMillis(state, source, position)
                        + log.machine().millisSinceStamp();
                entries.add(new Pending(
                        position,
                        payload.id().toString(),
                        payload.message(),
                        payload.pushed(),
                        Duration.ofMillis(age)));
                bytes += payload.storedSize();
            }
            return entries;
        });
    }

    @Override
    public CompletionStage<Void> confirm(Topic topic, long position) {
        return send(new PusherCommands.Settle(topic.name(), topic.incarnation(), position, Total.DELETED));
    }

    @Override
    public CompletionStage<Void> giveUp(Topic topic, long position, Surrender why) {
        Total fate = why == Surrender.TIME_TO_LIVE ? Total.DROPPED_TIME_TO_LIVE : Total.DROPPED_MAX_RETRIES;
        boolean hasDeadLetters = log.machine()
                .look(state -> Optional.ofNullable(state.find(topic.name()))
                        .filter(found -> !found.settings().deadLetterTopic().isEmpty())
                        .isPresent());
        if (!hasDeadLetters) {
            return send(new PusherCommands.Settle(topic.name(), topic.incarnation(), position, fate));
        }
        return Log.attempt(() -> log.host()
                .level()
                .get()
                .exceptionally(failure -> {
                    throw new QueueException(
                            Reason.FULL,
                            "A record that was given up waits to become a dead letter. "
                                    + Log.causeOf(failure).getMessage());
                })
                .thenCompose(
                        reached -> send(new PusherCommands.DeadLetter(topic.name(), topic.incarnation(), position))));
    }

    @Override
    public CompletionStage<Void> report(Topic topic, State state, String error) {
        return send(new PusherCommands.Report(
                topic.name(),
                topic.incarnation(),
                state.name().toLowerCase(Locale.ROOT),
                error.substring(0, Math.min(error.length(), MAX_ERROR_LENGTH))));
    }

    /** A leader without a drain reports nothing, so the pusher's replicated state would stay as it last was. */
    Optional<String> problem() {
        return drain.get() == null ? Optional.of(NO_DRAIN) : Optional.empty();
    }

    /** Throws a {@link QueueException} unless these attributes can be pushed by. */
    void check(Map<String, String> attributes) {
        Drain attached = drain.get();
        if (attached == null) {
            throw Checks.invalid(NO_DRAIN);
        }
        try {
            attached.check(attributes);
        } catch (IllegalArgumentException e) {
            throw Checks.invalid(String.valueOf(e.getMessage()));
        }
    }

    /** Throws a {@link QueueException} for a message that the topic's endpoint could never be sent. */
    void checkSendable(String topic, List<Message> messages) {
        Drain attached = drain.get();
        Map<String, String> attributes =
                attached == null ? null : pushedTopics().get(topic);
        if (attached != null && attributes != null) {
            try {
                attached.check(attributes, messages);
            } catch (IllegalArgumentException e) {
                throw Checks.invalid("The topic " + topic + " is pushed. " + e.getMessage() + " Nothing was pushed.");
            }
        }
    }

    private Map<String, Map<String, String>> pushedTopics() {
        Pushed known = pushed;
        if (known.changes() != changes.get()) {
            known = log.machine()
                    .look(state -> new Pushed(
                            changes.get(),
                            state.topics().stream()
                                    .filter(topic -> topic.settings().isPushed())
                                    .collect(Collectors.toMap(
                                            topic -> topic.name(), topic -> Attributes.forPusher(topic.settings())))));
            pushed = known;
        }
        return known.attributes();
    }

    private CompletionStage<Void> send(Command command) {
        return Log.attempt(() -> log.submit(command).thenAccept(nothing -> {}));
    }
}

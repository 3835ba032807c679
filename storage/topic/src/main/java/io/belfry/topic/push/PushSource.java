package io.belfry.topic.push;

import io.belfry.api.Registration;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.topic.access.AttributeRules;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.internal.PushedTopics;
import io.belfry.topic.internal.PushedTopics.Pending;
import io.belfry.topic.internal.PushedTopics.State;
import io.belfry.topic.internal.PushedTopics.Surrender;
import io.belfry.topic.reading.EntryReader;
import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.state.PusherCommands;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicCommand;
import io.belfry.topic.state.Total;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks what is appended to pushed topics, and hands their entries to the drain. Safe for any thread. */
public final class PushSource implements PushedTopics {
    private static final int MAX_PUSH_BYTES = 3 << 20;
    private static final int MAX_ERROR_LENGTH = 500;
    private static final String NO_DRAIN =
            "This member cannot push. Install belfry-push-http, belfry-push-amqp or belfry-push-kafka on every member.";

    /** The pusher's attributes of each pushed topic, so that an append need not wait for the machine. */
    private record Pushed(long changes, Map<String, Map<String, String>> attributes) {}

    private final TopicProposer proposer;
    private final EntryReader reader;
    private final AtomicReference<@Nullable Drain> drain = new AtomicReference<>();
    private final AtomicLong changes = new AtomicLong();
    private volatile Pushed pushed = new Pushed(-1, Map.of());

    public PushSource(TopicProposer proposer, EntryReader reader) {
        this.proposer = proposer;
        this.reader = reader;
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
        return !proposer.log().isLeader()
                ? List.of()
                : proposer.machine()
                        .look(state -> state.topics().stream()
                                .filter(topic -> topic.settings().isPushed())
                                .map(topic -> new Topic(
                                        topic.name(),
                                        topic.incarnation(),
                                        AttributeRules.forPusher(topic.settings()),
                                        topic.log().next() - 1))
                                .toList());
    }

    @Override
    public List<Pending> read(Topic topic, long after, int max, int maxBytes) {
        EntryReader.Selection<Pending> selection = proposer.machine().read(state -> {
            var source = state.find(topic.name(), topic.incarnation());
            if (source == null) {
                return new EntryReader.Selection<>(topic.name(), topic.incarnation(), List.of());
            }
            long sinceStamp = proposer.machine().millisSinceStamp();
            return reader.select(state, source, after + 1, max, maxBytes, position -> {
                Duration age = Duration.ofMillis(reader.ageMillis(state, source, position) + sinceStamp);
                return stored -> new Pending(position, stored.id().toString(), stored.message(), stored.pushed(), age);
            });
        });
        List<Pending> entries = reader.read(selection, true);
        if (entries.isEmpty() && !selection.entries().isEmpty()) {
            proposer.machine()
                    .read(state -> Optional.ofNullable(state.find(topic.name())).flatMap(reader::problem))
                    .ifPresent(problem -> {
                        throw new QueueException(Reason.UNAVAILABLE, problem);
                    });
        }
        return entries;
    }

    @Override
    public CompletionStage<Void> confirm(Topic topic, long position) {
        return send(new PusherCommands.Settle(topic.name(), topic.incarnation(), position, Total.DELETED));
    }

    @Override
    public CompletionStage<Void> giveUp(Topic topic, long position, Surrender why) {
        Total fate = why == Surrender.TIME_TO_LIVE ? Total.DROPPED_TIME_TO_LIVE : Total.DROPPED_MAX_RETRIES;
        boolean hasDeadLetters = proposer.machine()
                .look(state -> Optional.ofNullable(state.find(topic.name()))
                        .filter(found -> !found.settings().deadLetterTopic().isEmpty())
                        .isPresent());
        if (!hasDeadLetters) {
            return send(new PusherCommands.Settle(topic.name(), topic.incarnation(), position, fate));
        }
        return TopicProposer.attempt(() -> proposer.host()
                .reachLevel()
                .exceptionally(failure -> {
                    throw new QueueException(
                            Reason.FULL,
                            "A record that was given up waits to become a dead letter. "
                                    + TopicProposer.causeOf(failure).getMessage());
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

    /** Encodes messages that can be stored and, if the topic is pushed, sent on. Throws a {@link QueueException}. */
    public List<byte[]> admit(String topic, List<Message> messages) {
        List<byte[]> contents = messages.stream().map(MessageCodec::encode).toList();
        long bytes = contents.stream().mapToLong(MessageCodec::messageSize).sum();
        if (bytes > MAX_PUSH_BYTES) {
            throw new QueueException(
                    Reason.TOO_LARGE,
                    "One push takes at most " + MAX_PUSH_BYTES + " bytes, not " + bytes + ". Nothing was pushed.");
        }
        proposer.host().whyNoRoom().ifPresent(why -> {
            throw new QueueException(Reason.FULL, why + " Nothing was pushed.");
        });
        checkSendable(topic, messages);
        return contents;
    }

    /** A leader without a drain reports nothing, so the pusher's replicated state would stay as it last was. */
    public Optional<String> problem() {
        return drain.get() == null ? Optional.of(NO_DRAIN) : Optional.empty();
    }

    /** Throws a {@link QueueException} unless a drain is attached and accepts these attributes. */
    public void check(Map<String, String> attributes) {
        Drain attached = drain.get();
        if (attached == null) {
            throw TopicChecks.invalid(NO_DRAIN);
        }
        try {
            attached.check(attributes);
        } catch (IllegalArgumentException e) {
            throw TopicChecks.invalid(String.valueOf(e.getMessage()));
        }
    }

    /** Throws a {@link QueueException} for a message that the topic's endpoint could never be sent. */
    private void checkSendable(String topic, List<Message> messages) {
        Drain attached = drain.get();
        Map<String, String> attributes =
                attached == null ? null : pushedTopics().get(topic);
        if (attached != null && attributes != null) {
            try {
                attached.check(attributes, messages);
            } catch (IllegalArgumentException e) {
                throw TopicChecks.invalid(
                        "The topic " + topic + " is pushed. " + e.getMessage() + " Nothing was pushed.");
            }
        }
    }

    private Map<String, Map<String, String>> pushedTopics() {
        Pushed known = pushed;
        if (known.changes() != changes.get()) {
            known = proposer.machine()
                    .look(state -> new Pushed(
                            changes.get(),
                            state.topics().stream()
                                    .filter(topic -> topic.settings().isPushed())
                                    .collect(Collectors.toMap(
                                            topic -> topic.name(),
                                            topic -> AttributeRules.forPusher(topic.settings())))));
            pushed = known;
        }
        return known.attributes();
    }

    private CompletionStage<Void> send(TopicCommand command) {
        return TopicProposer.attempt(() -> proposer.submit(command).thenAccept(nothing -> {}));
    }
}

package io.belfry.topic.push;

import io.belfry.api.Registration;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.topic.access.AttributeRules;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.internal.PushedTopics;
import io.belfry.topic.internal.PushedTopics.State;
import io.belfry.topic.internal.PushedTopics.Surrender;
import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicRoute;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks what is appended to pushed topics, and hands the entries of this member's replicas to the drain. Safe for any thread. */
public final class PushSource implements PushedTopics {
    private static final int MAX_PUSH_BYTES = 3 << 20;

    private static final String NO_DRAIN =
            "This member cannot push. Install belfry-push-http, belfry-push-amqp or belfry-push-kafka on every member.";

    /** The attributes of each topic's pushers, so that an append need not wait for the machine. */
    private record Pushed(long changes, Map<String, List<Map<String, String>>> attributes) {}

    private final TopicProposer proposer;
    private final Map<String, ShardPushes> replicas = new ConcurrentSkipListMap<>();
    private final AtomicReference<@Nullable Drain> drain = new AtomicReference<>();
    private final AtomicLong changes = new AtomicLong();
    private volatile Pushed pushed = new Pushed(-1, Map.of());

    /** Takes the proposer of the default shard, which has every topic's definition. */
    public PushSource(TopicProposer proposer) {
        this.proposer = proposer;
    }

    /** Has a replica's topics pushed while it leads, until the result is closed. */
    public Registration add(ShardPushes replica) {
        replicas.put(replica.shard(), replica);
        return () -> replicas.remove(replica.shard(), replica);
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
        return replicas.values().stream()
                .flatMap(replica -> replica.assigned().stream())
                .toList();
    }

    @Override
    public Batch read(Topic topic, Query query) {
        return replicaOf(topic).read(topic, query);
    }

    @Override
    public CompletionStage<Void> confirm(Topic topic, List<Long> positions) {
        return TopicProposer.attempt(
                () -> replicaOf(topic).confirm(topic, positions).toCompletableFuture());
    }

    @Override
    public CompletionStage<Void> giveUp(Topic topic, List<Long> positions, Surrender why) {
        return TopicProposer.attempt(
                () -> replicaOf(topic).giveUp(topic, positions, why).toCompletableFuture());
    }

    @Override
    public CompletionStage<Void> report(Topic topic, State state, String error) {
        return TopicProposer.attempt(
                () -> replicaOf(topic).report(topic, state, error).toCompletableFuture());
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
        TopicRoute route = proposer.machine().route(topic);
        for (String shard : route == null ? TopicRoute.UNPLACED : route.shards()) {
            proposer.host().whyNoRoom(shard).ifPresent(why -> {
                throw new QueueException(Reason.FULL, why + " Nothing was pushed.");
            });
        }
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
        if (attached != null) {
            try {
                pushedTopics()
                        .getOrDefault(topic, List.of())
                        .forEach(attributes -> attached.check(attributes, messages));
            } catch (IllegalArgumentException e) {
                throw TopicChecks.invalid(
                        "The topic " + topic + " is pushed. " + e.getMessage() + " Nothing was pushed.");
            }
        }
    }

    private Map<String, List<Map<String, String>>> pushedTopics() {
        Pushed known = pushed;
        if (known.changes() != changes.get()) {
            known = proposer.machine()
                    .look(state -> new Pushed(
                            changes.get(),
                            state.indexes().pushed().stream()
                                    .flatMap(topic -> topic.consumers().stream())
                                    .filter(consumer -> consumer.settings().isPushed())
                                    .collect(Collectors.groupingBy(
                                            consumer -> consumer.topic().name(),
                                            Collectors.mapping(
                                                    consumer -> AttributeRules.forPusher(consumer.settings()),
                                                    Collectors.toList())))));
            pushed = known;
        }
        return known.attributes();
    }

    private ShardPushes replicaOf(Topic topic) {
        ShardPushes replica = replicas.get(topic.shard());
        if (replica == null) {
            throw new QueueException(
                    Reason.UNAVAILABLE, "This member no longer holds the shard " + topic.shard() + ".");
        }
        return replica;
    }
}

package io.belfry.topic.push;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.topic.access.AttributeRules;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.consumer.Backlog;
import io.belfry.topic.internal.PushedTopics;
import io.belfry.topic.internal.PushedTopics.Batch;
import io.belfry.topic.internal.PushedTopics.Pending;
import io.belfry.topic.internal.PushedTopics.Query;
import io.belfry.topic.internal.PushedTopics.State;
import io.belfry.topic.internal.PushedTopics.Surrender;
import io.belfry.topic.internal.PushedTopics.Topic;
import io.belfry.topic.reading.EntryReader;
import io.belfry.topic.state.KeyLanes;
import io.belfry.topic.state.PusherCommands;
import io.belfry.topic.state.TopicCommand;
import io.belfry.topic.state.TopicConsumer;
import io.belfry.topic.state.Total;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** One replica's part of {@link PushedTopics}, which describes its methods. Safe for any thread. */
public record ShardPushes(String shard, TopicProposer proposer, EntryReader reader) {
    private static final int MAX_ERROR_LENGTH = 500;

    /** How many entries of other lanes one read passes over, under the lock. */
    private static final int SCANNED_AT_ONCE = 16_384;

    List<Topic> assigned() {
        return !proposer.log().isLeader()
                ? List.of()
                : proposer.machine()
                        .look(state -> state.indexes().pushed().stream()
                                .filter(topic -> topic.isHeld())
                                .flatMap(topic -> topic.consumers().stream())
                                .filter(consumer -> consumer.settings().isPushed())
                                .map(consumer -> new Topic(
                                        consumer.name(),
                                        consumer.topic().name(),
                                        shard,
                                        consumer.incarnation(),
                                        AttributeRules.forPusher(consumer.settings()),
                                        IntStream.range(
                                                        0,
                                                        consumer.topic().log().isKeyed() ? KeyLanes.COUNT : 1)
                                                .mapToObj(lane -> Math.min(
                                                        consumer.topic().newestIn(lane), lastFiltered(consumer)))
                                                .toList()))
                                .toList());
    }

    Batch read(Topic topic, Query query) {
        long[] scanned = {query.after()};
        EntryReader.Selection<Pending> selection = proposer.machine().read(state -> {
            TopicConsumer source = state.findConsumer(topic.name(), topic.incarnation());
            if (source == null) {
                return EntryReader.Selection.<Pending>none();
            }
            long sinceStamp = proposer.machine().millisSinceStamp();
            LaneScan scan = new LaneScan(source, query);
            EntryReader.Selection<Pending> found = reader.select(
                    state, source.topic(), scan::from, query.after() + 1, query.max(), query.maxBytes(), position -> {
                        Duration age =
                                Duration.ofMillis(reader.ageMillis(state, source.topic(), position) + sinceStamp);
                        return stored -> new Pending(
                                position, stored.key(), stored.id().toString(), stored.message(), stored.pushed(), age);
                    });
            scanned[0] = found.entries().isEmpty()
                    ? scan.reached
                    : found.entries().get(0).position() - 1;
            return found;
        });
        return new Batch(reader.readInOrder(selection), scanned[0]);
    }

    CompletionStage<Void> confirm(Topic topic, List<Long> positions) {
        return settle(topic, positions, Total.DELETED);
    }

    CompletionStage<Void> giveUp(Topic topic, List<Long> positions, Surrender why) {
        Total fate = why == Surrender.TIME_TO_LIVE ? Total.DROPPED_TIME_TO_LIVE : Total.DROPPED_MAX_RETRIES;
        if (holds(
                topic,
                consumer -> consumer.settings().deadLetterTopic().isEmpty()
                        || consumer.topic().log().isKeyed())) {
            return settle(topic, positions, fate);
        }
        return TopicProposer.attempt(() -> proposer.host()
                .reachLevel()
                .exceptionally(failure -> {
                    throw new QueueException(
                            Reason.FULL,
                            "A record that was given up waits to become a dead letter. "
                                    + TopicProposer.causeOf(failure).getMessage());
                })
                .thenCompose(reached ->
                        send(new PusherCommands.SettleEach(topic.name(), topic.incarnation(), positions, fate))));
    }

    CompletionStage<Void> report(Topic topic, State state, String error) {
        return send(new PusherCommands.Report(
                topic.name(),
                topic.incarnation(),
                state.name().toLowerCase(Locale.ROOT),
                error.substring(0, Math.min(error.length(), MAX_ERROR_LENGTH))));
    }

    private CompletionStage<Void> send(TopicCommand command) {
        return TopicProposer.attempt(() -> proposer.submit(command).thenAccept(nothing -> {}));
    }

    /** In a topic without keys they are the oldest, so the last one's position says it all, in a command that every release knows. */
    private CompletionStage<Void> settle(Topic topic, List<Long> positions, Total fate) {
        return TopicProposer.attempt(() -> {
            if (holds(
                    topic,
                    consumer -> !consumer.topic().log().isKeyed()
                            && consumer.topic().log().next() > positions.get(positions.size() - 1))) {
                return send(new PusherCommands.Settle(
                                topic.name(), topic.incarnation(), positions.get(positions.size() - 1), fate))
                        .toCompletableFuture();
            }
            return proposer.reachLevel()
                    .thenCompose(reached ->
                            send(new PusherCommands.SettleEach(topic.name(), topic.incarnation(), positions, fate)));
        });
    }

    private boolean holds(Topic topic, Predicate<TopicConsumer> condition) {
        return proposer.machine()
                .look(state -> Optional.ofNullable(state.findConsumer(topic.name(), topic.incarnation()))
                        .filter(condition)
                        .isPresent());
    }

    /** The position up to which a consumer's filter has seen every entry, and none is delayed. */
    private static long lastFiltered(TopicConsumer consumer) {
        return Math.min(consumer.topic().log().next(), consumer.backlog().firstHeldBack()) - 1;
    }

    /** One read's way through a backlog. */
    private static final class LaneScan {
        private final TopicConsumer source;
        private final Query query;
        private int left = SCANNED_AT_ONCE;
        long reached;

        LaneScan(TopicConsumer source, Query query) {
            this.source = source;
            this.query = query;
        }

        long from(long start) {
            long end = source.backlog().firstHeldBack();
            for (long position = source.backlog().from(start);
                    position < end;
                    position = source.backlog().from(position + 1)) {
                if (isWanted(position)) {
                    return position;
                }
                if (--left == 0) {
                    reached = position;
                    return Backlog.NONE;
                }
            }
            reached = lastFiltered(source);
            return Backlog.NONE;
        }

        /** An entry whose key cannot be read is the reader's to report. */
        private boolean isWanted(long position) {
            try {
                long key = source.topic().log().key(position);
                return KeyLanes.of(key) == query.lane() && !query.skippedKeys().contains(key);
            } catch (IOException e) {
                return true;
            }
        }
    }
}

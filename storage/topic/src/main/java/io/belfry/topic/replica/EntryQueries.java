package io.belfry.topic.replica;

import io.belfry.model.internal.StoredForm;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.reading.EntryReader;
import io.belfry.topic.reading.LogReader;
import io.belfry.topic.reading.ReadEntry;
import io.belfry.topic.state.EntryMark;
import io.belfry.topic.state.Receive;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicConsumer;
import io.belfry.topic.state.TopicsState;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The questions about a partition's entries. */
public final class EntryQueries {
    private EntryQueries() {}

    /** Waits until a receive would find an entry or an error, and answers about how many it could find. Without {@code fresh} it takes the replica as it is. */
    public record Visible(String topic, String consumer, EntryMark start, boolean fresh, long waitMillis)
            implements ReplicaQuery<Long> {
        @Override
        public CompletableFuture<Long> run(TopicReplica replica) {
            return caughtUp(replica, fresh)
                    .thenCompose(passed -> replica.waits().await(topic, state -> count(state) > 0, waitMillis))
                    .thenApply(found -> replica.proposer().machine().look(this::count));
        }

        @Override
        public StoredForm<Long> answerForm() {
            return StoredForm.LONG;
        }

        private long count(TopicsState state) {
            TopicConsumer source = state.findConsumer(consumer);
            if (source == null
                    || source.settings().isPushed()
                    || !source.topic().isHeld()
                    || !source.topic().name().equals(topic)) {
                return Long.MAX_VALUE;
            }
            return source.backlog().canLease(start.positionIn(source.incarnation()))
                    ? source.backlog().visible()
                    : 0;
        }
    }

    /** Reads the entries of one receive that have not gone since. A replica that has applied that receive need not ask the leader. */
    public record Leased(String consumer, List<Receive.Leased> leased) implements ReplicaQuery<List<ReadEntry>> {
        @Override
        public CompletableFuture<List<ReadEntry>> run(TopicReplica replica) {
            EntryMark mark = leased.get(0).mark();
            boolean applied = replica.proposer().machine().look(state -> {
                TopicConsumer source = state.findConsumer(consumer, mark.incarnation());
                return source != null && source.lastReceive() >= mark.receive();
            });
            return caughtUp(replica, !applied)
                    .thenApplyAsync(
                            passed -> replica.reader().leased(consumer, leased),
                            replica.reader().thread());
        }

        @Override
        public StoredForm<List<ReadEntry>> answerForm() {
            return ReadEntry.FORM.list();
        }
    }

    /** Reads a consumer's oldest entries, leased or not. */
    public record Peek(String consumer, int max) implements ReplicaQuery<List<ReadEntry>> {
        @Override
        public CompletableFuture<List<ReadEntry>> run(TopicReplica replica) {
            EntryReader reader = replica.reader();
            return replica.proposer()
                    .latest(state -> {
                        TopicConsumer source = state.requireConsumer(consumer);
                        source.topic().requireHeld();
                        return reader.oldest(state, source, max);
                    })
                    .thenApplyAsync(oldest -> reader.read(oldest, false), reader.thread());
        }

        @Override
        public StoredForm<List<ReadEntry>> answerForm() {
            return ReadEntry.FORM.list();
        }
    }

    /** As {@link LogReader#find}. */
    public record Find(String topic, LogReader.From from) implements ReplicaQuery<LogReader.Place> {
        @Override
        public CompletableFuture<LogReader.Place> run(TopicReplica replica) {
            return new LogReader(replica.proposer(), replica.reader()).find(topic, from);
        }

        @Override
        public StoredForm<LogReader.Place> answerForm() {
            return LogReader.Place.FORM;
        }
    }

    /** As {@link LogReader#read}. */
    public record Read(String topic, LogReader.From from, int max) implements ReplicaQuery<LogReader.Slice> {
        @Override
        public CompletableFuture<LogReader.Slice> run(TopicReplica replica) {
            return new LogReader(replica.proposer(), replica.reader()).read(topic, from, max);
        }

        @Override
        public StoredForm<LogReader.Slice> answerForm() {
            return LogReader.Slice.FORM;
        }
    }

    /** Waits until the replica has an entry at a position, or no longer has the topic, and answers whether that is so. */
    public record Grown(String topic, long incarnation, long position, long waitMillis)
            implements ReplicaQuery<Boolean> {
        @Override
        public CompletableFuture<Boolean> run(TopicReplica replica) {
            return replica.waits()
                    .await(
                            topic,
                            state -> {
                                Topic found = state.find(topic, incarnation);
                                return found == null || found.log().next() > position;
                            },
                            waitMillis);
        }

        @Override
        public StoredForm<Boolean> answerForm() {
            return StoredForm.FLAG;
        }
    }

    private static CompletableFuture<?> caughtUp(TopicReplica replica, boolean needed) {
        TopicProposer proposer = replica.proposer();
        return needed ? proposer.log().readBarrier(proposer.deadline()) : CompletableFuture.completedFuture(0);
    }
}

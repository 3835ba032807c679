package io.belfry.topic.replica;

import io.belfry.api.queue.ConsumerView;
import io.belfry.model.internal.StoredForm;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicConsumer;
import io.belfry.topic.state.TopicsState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The questions about a partition's settings and figures. Without {@code fresh}, they take the replica as it is. */
public final class ViewQueries {
    private ViewQueries() {}

    /** One topic. */
    public record OfTopic(String topic, boolean fresh) implements ReplicaQuery<TopicStatus> {
        @Override
        public CompletableFuture<TopicStatus> run(TopicReplica replica) {
            return look(
                    replica,
                    fresh,
                    state -> statusOf(replica, state, state.require(topic).requireHeld()));
        }

        @Override
        public StoredForm<TopicStatus> answerForm() {
            return TopicStatus.FORM;
        }
    }

    /** One consumer. */
    public record OfConsumer(String consumer, boolean fresh) implements ReplicaQuery<ConsumerView> {
        @Override
        public CompletableFuture<ConsumerView> run(TopicReplica replica) {
            return look(replica, fresh, state -> {
                TopicConsumer found = state.requireConsumer(consumer);
                found.topic().requireHeld();
                return ConsumerStatus.of(
                        state,
                        found,
                        replica.reader(),
                        replica.proposer().machine().millisSinceStamp());
            });
        }

        @Override
        public StoredForm<ConsumerView> answerForm() {
            return ConsumerStatus.FORM;
        }
    }

    /** Some topics, and whether others follow. */
    public record Listing(List<TopicStatus> topics, boolean hasMore) {}

    /** The next topics by name: few enough that no commit waits long for the lock. Only the first page is fresh. */
    public record OfAll(String after) implements ReplicaQuery<Listing> {
        private static final int PAGE_CHARS = 128 << 10;

        @Override
        public CompletableFuture<Listing> run(TopicReplica replica) {
            return look(replica, after.isEmpty(), state -> {
                List<TopicStatus> page = new ArrayList<>();
                long chars = 0;
                for (Topic topic : state.topicsAfter(after)) {
                    if (chars >= PAGE_CHARS) {
                        return new Listing(page, true);
                    }
                    TopicStatus status = statusOf(replica, state, topic);
                    page.add(status);
                    chars += status.chars();
                }
                return new Listing(page, false);
            });
        }

        @Override
        public StoredForm<Listing> answerForm() {
            return StoredForm.fields(Listing.class, TopicStatus.FORM.list(), StoredForm.FLAG);
        }
    }

    private static <T> CompletableFuture<T> look(TopicReplica replica, boolean fresh, Function<TopicsState, T> reader) {
        return fresh
                ? replica.proposer().latest(reader)
                : CompletableFuture.completedFuture(replica.proposer().machine())
                        .thenApply(machine -> machine.read(reader));
    }

    private static TopicStatus statusOf(TopicReplica replica, TopicsState state, Topic topic) {
        return TopicStatus.of(
                state, topic, replica.reader(), replica.proposer().machine().millisSinceStamp());
    }
}

package io.belfry.queue;

import static io.belfry.queue.QueueCluster.eventually;
import static io.belfry.queue.QueueCluster.join;
import static io.belfry.queue.TopicsTest.bodies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.admin.Counter;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicService;
import io.belfry.model.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Three members, one queue. */
class ReplicationTest {
    private static final MessageProperties CONFIRMED =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();

    @TempDir
    Path folder;

    @Test
    void aBindingGathersEveryMembersEventsOnceAndInOrderAndItsReceiptCoversTheAppend() {
        try (QueueCluster cluster = QueueCluster.up(folder, 3)) {
            TopicService topics = cluster.topics(1);
            join(topics.create("t", Map.of("MaximumMessageSize", "1024")));
            join(topics.bind(
                    "t",
                    "net.*",
                    NotificationFilter.builder().payload("/n", "[0-9]*[02468]$").build()));
            join(topics.bind("t", "net.down", NotificationFilter.any()));
            join(topics.bind("t", "net.down", NotificationFilter.any()));

            NotificationProviderService second = cluster.broker(2);
            IntStream.range(0, 300)
                    .mapToObj(n -> second.publish(event(n % 3 == 0 ? "net.down" : "net.up", n), CONFIRMED))
                    .toList()
                    .forEach(QueueCluster::join);
            assertThat(numbers(cluster.topics(3)))
                    .isEqualTo(IntStream.range(0, 300)
                            .filter(n -> n % 2 == 0 || n % 3 == 0)
                            .boxed()
                            .toList());

            assertThatThrownBy(() -> join(cluster.broker(3).publish(event("net.down", "x".repeat(1024)), CONFIRMED)))
                    .hasMessageContaining("takes at most 1024");
            assertThat(cluster.host(3).broker().view().counters()).containsEntry(Counter.DROPPED_LISTENER_FAILED, 1L);

            join(topics.purge("t"));
            cluster.stop(3);
            cluster.start(3).ready();
            assertThat(join(cluster.broker(3).publish(event("net.down", 1), CONFIRMED))
                            .chosen())
                    .isEqualTo(1);
            assertThat(join(topics.unbind("t", "net.down"))).isEqualTo(1);
            assertThat(join(cluster.broker(3).publish(event("net.down", 3), CONFIRMED))
                            .chosen())
                    .isZero();
            assertThat(numbers(topics)).containsExactly(1);

            // Alone, the third member knows only the bindings that it had when it stopped.
            eventually()
                    .until(() -> cluster.shard(3).appliedIndex()
                            == cluster.shard(cluster.leader()).appliedIndex());
            cluster.stop(3);
            eventually().ignoreExceptions().until(() -> join(topics.meta("t")) != null);
            assertThat(join(topics.unbind("t", "net.*"))).isEqualTo(1);
            cluster.stop(1, 2);
            cluster.start(3);
            eventually()
                    .until(() -> join(cluster.host(3).broker().view().subscriptions()).stream()
                            .anyMatch(subscription -> subscription.type().equals("net.*")));
            var late = cluster.broker(3).publish(event("net.up", 2), CONFIRMED);
            cluster.start(1);
            join(late);
            assertThat(numbers(cluster.topics(1))).containsExactly(1);
        }
    }

    @Test
    void leasesAndMarkersOutliveTheLeaderAndAWipedMemberGetsThePartsBySnapshot() throws IOException {
        try (QueueCluster cluster = QueueCluster.up(folder, 3, Map.of("snapshot.log.bytes", 16_384))) {
            int leader = cluster.leader();
            int wiped = cluster.followers().get(0);
            int other = cluster.followers().get(1);
            join(cluster.topics(other).create("t", Map.of("MaximumPartSize", "4096", "VisibilityTimeout", "3600")));
            List<String> all =
                    IntStream.range(0, 200).mapToObj(n -> n + "x".repeat(500)).toList();
            all.forEach(body -> join(cluster.topics(leader).push("t", Message.of(body))));
            List<Entry> held = join(cluster.topics(other).list("t", 2));
            eventually().until(() -> cluster.shard(leader).snapshotIndex() > 100);

            cluster.stop(wiped);
            Files.move(cluster.folder(wiped), folder.resolve("away"));
            cluster.start(wiped).ready();
            cluster.stop(leader);

            TopicService topics = cluster.topics(wiped);
            assertThat(bodies(topics.list("t", 1000))).isEqualTo(all.subList(2, 200));
            assertThat(join(topics.trim("t", held.get(0).marker(), held.get(1).marker())))
                    .isEqualTo(2);

            join(topics.purge("t"));
            eventually().untilAsserted(() -> assertThat(cluster.parts(wiped)).isEmpty());
        }
    }

    private static JsonNotification event(String type, Object n) {
        return JsonNotification.of(type, Map.of("n", n));
    }

    private static List<Object> numbers(TopicService topics) {
        return bodies(topics.peek("t", 1000)).stream()
                .map(line -> BucketsTest.at(Json.parse(line), "payload", "n"))
                .toList();
    }
}

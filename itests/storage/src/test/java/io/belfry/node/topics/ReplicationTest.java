package io.belfry.node.topics;

import static io.belfry.node.topics.TopicsTest.bodies;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Receipt;
import io.belfry.api.admin.Counter;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicService;
import io.belfry.model.internal.Json;
import io.belfry.testkit.storage.StorageCluster;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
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
        try (StorageCluster cluster = StorageCluster.up(folder, 3)) {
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
                    .forEach(StorageCluster::join);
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
        }
    }

    @Test
    void aMemberThatLacksItsBindingsSendsToAnothersAndTheTopicKeepsItsOrder() throws IOException {
        try (StorageCluster cluster = StorageCluster.up(folder, 3)) {
            bindAlarms(cluster);
            cluster.stop(1);
            Path identity = cluster.folder(1).resolve("replica.properties");
            String sound = Files.readString(identity);
            Files.writeString(identity, "unreadable");
            cluster.start(1);
            eventually().until(() -> cluster.shard(1).isStopped());
            NotificationProviderService broker = cluster.broker(1);

            assertThat(join(broker.publish(event("alarm", 0), CONFIRMED)).delivered())
                    .isTrue();
            Files.writeString(identity, sound);
            List<CompletionStage<Receipt>> receipts = new ArrayList<>();
            eventually().until(() -> {
                receipts.add(broker.publish(event("alarm", receipts.size() + 1), CONFIRMED));
                return cluster.shard(1).isReady();
            });
            receipts.add(broker.publish(event("alarm", receipts.size() + 1), CONFIRMED));

            assertThat(receipts).allMatch(receipt -> join(receipt).delivered());
            assertThat(drain(cluster.topics(1)))
                    .isEqualTo(IntStream.rangeClosed(0, receipts.size()).boxed().toList());
        }
    }

    @Test
    void whatIsPublishedWhileTheLogReplaysAnEndedBindingReachesThePresentOne() {
        try (StorageCluster cluster = StorageCluster.up(folder, 1)) {
            bindAlarms(cluster);
            IntStream.range(0, 300)
                    .forEach(n -> join(cluster.data(1)
                            .newTransaction()
                            .put(LogicalDatastoreType.CONFIGURATION, DataPath.of("n"), n)
                            .commit()));
            join(cluster.topics(1).unbind("t", "alarm"));
            join(cluster.topics(1).bind("t", "alarm", NotificationFilter.any()));
            NotificationProviderService broker = cluster.broker(1);
            cluster.stop(1);
            cluster.start(1);

            List<CompletionStage<Receipt>> receipts = new ArrayList<>();
            eventually().pollInterval(Duration.ofMillis(1)).until(() -> {
                receipts.add(broker.publish(event("alarm", receipts.size()), CONFIRMED));
                return cluster.shard(1).isReady();
            });

            assertThat(receipts).allMatch(receipt -> join(receipt).delivered());
            assertThat(drain(cluster.topics(1)))
                    .isEqualTo(IntStream.range(0, receipts.size()).boxed().toList());
        }
    }

    @Test
    void aLoneMemberThatCannotLoadItsBindingsConfirmsNothing() throws IOException {
        try (StorageCluster cluster = StorageCluster.up(folder, 1)) {
            bindAlarms(cluster);
            cluster.stop(1);
            Files.writeString(cluster.folder(1).resolve("replica.properties"), "unreadable");
            cluster.host(1).set("absence.limit.millis", 100);
            cluster.start(1);

            assertThatThrownBy(() -> join(cluster.broker(1).publish(event("alarm", 1), CONFIRMED)))
                    .hasMessageContaining("yet to learn the topics' bindings");
        }
    }

    @Test
    @Tag("ci")
    void aLeaderWithADamagedPartLetsAnotherVoterSendTheSnapshot() throws IOException {
        try (StorageCluster cluster = StorageCluster.up(folder, 3, Map.of("snapshot.log.bytes", 16_384))) {
            int leader = cluster.leader();
            int wiped = cluster.followers().get(0);
            join(cluster.topics(leader).create("t", Map.of("MaximumPartSize", "4096")));
            List<String> all =
                    IntStream.range(0, 200).mapToObj(n -> n + "x".repeat(500)).toList();
            all.forEach(body -> join(cluster.topics(leader).push("t", Message.of(body))));
            eventually()
                    .until(() -> cluster.shard(leader).snapshotIndex() > 100
                            && cluster.files(leader, "log_0-.*").isEmpty());
            try (var part = new RandomAccessFile(
                    cluster.folder(leader).resolve("parts/1-1.part").toFile(), "rw")) {
                part.seek(100);
                part.write('y');
            }

            cluster.stop(wiped);
            Files.move(cluster.folder(wiped), folder.resolve("away"));
            cluster.start(wiped).ready();

            assertThat(bodies(cluster.topics(wiped).peek("t", 1000))).isEqualTo(all);
            assertThat(cluster.shard(leader).problems()).anyMatch(problem -> problem.contains("1-1.part is damaged"));
        }
    }

    @Test
    void leasesAndMarkersOutliveTheLeaderAndAWipedMemberGetsThePartsBySnapshot() throws IOException {
        try (StorageCluster cluster = StorageCluster.up(folder, 3, Map.of("snapshot.log.bytes", 16_384))) {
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

    private static void bindAlarms(StorageCluster cluster) {
        join(cluster.topics(1).create("t", Map.of()));
        join(cluster.topics(1).bind("t", "alarm", NotificationFilter.any()));
    }

    private static List<Object> drain(TopicService topics) {
        List<Object> numbers = new ArrayList<>();
        for (List<String> lines = bodies(topics.list("t", 1000));
                !lines.isEmpty();
                lines = bodies(topics.list("t", 1000))) {
            lines.forEach(line -> numbers.add(BucketsTest.at(Json.parse(line), "payload", "n")));
        }
        return numbers;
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

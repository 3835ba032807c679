package io.belfry.node.topics;

import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.failureOf;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.admin.ShardView;
import io.belfry.api.data.ShardAdmin;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicService;
import io.belfry.testkit.storage.StorageCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shards on real Raft groups. What needs no disk or network is tried on the simulated cluster. */
class ShardsTest {
    @TempDir
    Path folder;

    @Test
    void aLoneMemberKeepsItsPartitionsAndLargeEntriesOverARestart() {
        try (StorageCluster cluster = StorageCluster.up(folder, 1)) {
            assertThat(join(cluster.topics(1).create("t", Map.of("Partitions", "2", "MaximumMessageSize", "1048576")))
                            .shards())
                    .containsExactly("default", "shard-1");
            List<String> all = IntStream.range(0, 12)
                    .mapToObj(n -> n + "x".repeat(1_000_000))
                    .toList();
            all.forEach(body ->
                    join(cluster.topics(1).push("t", Message.of(body).withKey(body.substring(0, 2)))));

            cluster.stop(1);
            cluster.start(1).ready();

            assertThat(take(cluster.topics(1), "t", all.size())).containsExactlyInAnyOrderElementsOf(all);
            assertThat(cluster.replica(1).shards()).hasSize(2).allMatch(shard -> shard.topics() == 1);
        }
    }

    @Test
    @Tag("ci")
    void fiveMembersShareTheTopicsAndEachServesAll() {
        try (StorageCluster cluster = StorageCluster.up(folder, 5)) {
            List<String> shards = IntStream.rangeClosed(1, 5)
                    .mapToObj(n -> join(cluster.topics(n).create("t" + n, Map.of()))
                            .shards()
                            .get(0))
                    .toList();
            assertThat(shards).doesNotHaveDuplicates().doesNotContain("default");

            for (int n = 1; n <= 5; n++) {
                join(cluster.topics(n).push("t1", Message.of("from " + n)));
                Entry entry = join(cluster.topics(n % 5 + 1).list("t1", 10)).get(0);
                assertThat(entry.message().body()).isEqualTo("from " + n);
                assertThat(join(cluster.topics((n + 1) % 5 + 1).trim("t1", entry.marker())))
                        .isTrue();
                assertThat(placed(cluster, n).filter(ShardView::hasReplica)).hasSize(3);
            }
            eventually()
                    .untilAsserted(() -> assertThat(placed(cluster, 1).flatMap(shard -> shard.leader().stream()))
                            .hasSize(5)
                            .doesNotHaveDuplicates());
        }
    }

    @Test
    @Tag("ci")
    void aMoveOutlivesItsMembersWhileTheShardIsInUse() {
        try (StorageCluster cluster = StorageCluster.up(folder, 4, Map.of("snapshot.log.bytes", 65_536))) {
            join(cluster.replica(1).createShard("s", List.of("node-1", "node-2", "node-3")));
            join(cluster.topics(1)
                    .create("t", Map.of("Shard", "s", "MaximumPartSize", "65536", "VisibilityTimeout", "3600")));
            List<String> all = new ArrayList<>();
            IntStream.range(0, 40).forEach(n -> push(cluster.topics(4), all, 200_000));
            Entry held = join(cluster.topics(4).list("t", 1)).get(0);

            cluster.stop(4);
            var unused = cluster.replica(1).moveReplica("s", "node-1", "node-4");
            eventually().until(() -> shard(cluster, 2, "s").move().isPresent());
            assertThat(shard(cluster, 2, "s").move().orElseThrow().to()).containsExactly("node-4");
            cluster.stop(1, 2, 3);
            cluster.start(1, 2, 3, 4).ready();
            eventually().until(() -> {
                push(cluster.topics(1), all, 10);
                return shard(cluster, 1, "s").move().isEmpty();
            });

            assertThat(shard(cluster, 4, "s").voters()).containsExactly("node-2", "node-3", "node-4");
            eventually().until(() -> Files.notExists(cluster.folder(1).resolveSibling("s")));
            assertThat(join(cluster.topics(1).trim("t", held.marker()))).isTrue();
            assertThat(take(cluster.topics(4), "t", all.size() - 1)).isEqualTo(all.subList(1, all.size()));
        }
    }

    /** Its replicas restart while their server runs on, with its connections, for the other shards. */
    @Test
    @Tag("ci")
    void aLeaderThatLosesItsVoteUnderLoadGivesUpItsShardsAndGoesOnReading() {
        try (StorageCluster cluster = StorageCluster.up(folder, 4)) {
            join(cluster.topics(1).create("t", Map.of("Shard", "default")));
            IntStream.rangeClosed(1, 4).forEach(n -> join(cluster.topics(n).create("t" + n, Map.of())));
            AtomicBoolean busy = new AtomicBoolean(true);
            IntStream.rangeClosed(1, 4).forEach(n -> keepPushing(cluster.topics(n), busy));
            try {
                for (int round = 0; round < 2; round++) {
                    int leader = cluster.leader();
                    ShardAdmin other = cluster.replica(leader % 4 + 1);

                    join(other.removeVoter("default", "node-" + leader));

                    eventually()
                            .ignoreExceptions()
                            .until(() -> join(cluster.topics(leader).meta("t")).bytes() > 0);
                    assertThat(placed(cluster, leader)).noneMatch(ShardView::hasReplica);
                    eventually()
                            .ignoreExceptions()
                            .untilAsserted(() -> join(other.addVoter("default", "node-" + leader)));
                }
            } finally {
                busy.set(false);
            }
        }
    }

    private static void keepPushing(TopicService topics, AtomicBoolean busy) {
        if (busy.get()) {
            var unused =
                    topics.push("t", Message.of("load")).whenCompleteAsync((id, failure) -> keepPushing(topics, busy));
        }
    }

    @Test
    @Tag("ci")
    void aShardWithoutAMajorityStopsOnlyItsOwnTopics() {
        try (StorageCluster cluster = StorageCluster.up(folder, 3, Map.of("commit.deadline.millis", 4000))) {
            join(cluster.replica(1).createShard("edge", List.of("node-3")));
            join(cluster.topics(1).create("t", Map.of("Shard", "edge")));
            join(cluster.topics(1).create("other", Map.of("Shard", "default")));
            join(cluster.topics(1).push("t", Message.of("kept")));

            cluster.stop(3);
            CompletionStage<String> refused = cluster.topics(1).push("t", Message.of("refused"));

            assertThat(failureOf(refused)).hasMessageContaining("edge");
            join(cluster.topics(1).push("other", Message.of("served")));
            assertThat(join(cluster.topics(2).topics()))
                    .allMatch(topic -> topic.isAvailable() == topic.name().equals("other"));
            cluster.start(3).ready();
            assertThat(take(cluster.topics(2), "t", 1)).startsWith("kept");
        }
    }

    @Test
    void aShardFromAnEarlierBackupThanTheCatalogueGetsTheTopicsThatItLacks() throws IOException {
        try (StorageCluster cluster = StorageCluster.up(folder, 1)) {
            Path shard = cluster.folder(1).resolveSibling("s");
            join(cluster.replica(1).createShard("s", List.of()));
            join(cluster.topics(1).create("t", Map.of("Shard", "s")));
            join(cluster.topics(1).push("t", Message.of("early")));
            cluster.stop(1);
            copy(shard, folder.resolve("backup"));
            cluster.start(1).ready();
            join(cluster.topics(1).create("later", Map.of("Shard", "s")));
            cluster.stop(1);

            Files.move(shard, folder.resolve("lost"));
            copy(folder.resolve("backup"), shard);
            cluster.start(1).ready();

            eventually()
                    .ignoreExceptions()
                    .until(() -> join(cluster.topics(1).meta("later")).isAvailable());
            join(cluster.topics(1).push("later", Message.of("late")));
            assertThat(take(cluster.topics(1), "t", 1)).containsExactly("early");
            assertThat(take(cluster.topics(1), "later", 1)).containsExactly("late");
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    private static void push(TopicService topics, List<String> all, int length) {
        String body = all.size() + "x".repeat(length);
        join(topics.push("t", Message.of(body)));
        all.add(body);
    }

    private static List<String> take(TopicService topics, String topic, int count) {
        List<String> bodies = new ArrayList<>();
        eventually().until(() -> {
            join(topics.list(topic, 1000))
                    .forEach(entry -> bodies.add(entry.message().body()));
            return bodies.size() >= count;
        });
        return bodies;
    }

    private static Stream<ShardView> placed(StorageCluster cluster, int number) {
        return cluster.replica(number).shards().stream().skip(1);
    }

    private static ShardView shard(StorageCluster cluster, int number, String name) {
        return placed(cluster, number)
                .filter(shard -> shard.name().equals(name))
                .findAny()
                .orElseThrow();
    }
}

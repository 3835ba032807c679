package io.belfry.node.topics;

import static io.belfry.node.topics.TopicsTest.bodies;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.failureOf;
import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.NotificationFilter;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.api.queue.StartPoint;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import io.belfry.testkit.storage.StorageCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a lone member finds on its disk. */
class TopicStorageTest {
    private static final Map<String, ?> EAGER = Map.of("snapshot.log.bytes", 16_384);
    private static final Path RESOURCES = Path.of("src/test/resources");

    @TempDir
    Path folder;

    @Test
    void aRestartCutsThePartsBackToTheSnapshotAndReplaysTheRest() throws IOException {
        try (StorageCluster cluster = filled()) {
            join(cluster.topics(1).push("t", Message.of("after")));
            cluster.stop(1);
            for (Path part : cluster.parts(1)) {
                Files.writeString(part, "torn", StandardOpenOption.APPEND);
            }
            cluster.start(1).ready();

            assertThat(bodies(cluster.topics(1).list("t", 10)))
                    .containsExactly("first", "second", "x".repeat(20_000), "after");
        }
    }

    @Test
    void purgedPartsLeaveTheDiskThoughEachIsSmallAndTheSnapshotLinksThemAll() {
        try (StorageCluster cluster = StorageCluster.up(folder, 1, EAGER)) {
            join(cluster.topics(1).create("t", Map.of("MaximumPartSize", "4096")));
            join(cluster.topics(1).push("t", Collections.nCopies(8, Message.of("x".repeat(3000)))));
            eventually().until(() -> cluster.shard(1).snapshotIndex() > 0);

            join(cluster.topics(1).purge("t"));

            eventually().untilAsserted(() -> assertThat(cluster.parts(1)).isEmpty());
        }
    }

    @Test
    void aDamagedMessageIsNeverServedAndItsNeighboursAre() throws IOException {
        try (StorageCluster cluster = filled()) {
            flip(cluster, "second", 0);

            assertThat(bodies(cluster.topics(1).peek("t", 10))).containsExactly("first", "x".repeat(20_000));
            assertThat(bodies(cluster.topics(1).list("t", 10))).containsExactly("first", "x".repeat(20_000));
            assertThat(join(cluster.topics(1).meta("t")).problems())
                    .singleElement()
                    .asString()
                    .contains("checksum of entry 2");

            join(cluster.topics(1).purge("t"));
            assertThat(join(cluster.topics(1).meta("t")).problems()).isEmpty();
        }
    }

    @Test
    void norAreTheLaterMessagesOfItsKey() throws IOException {
        try (StorageCluster cluster = StorageCluster.up(folder, 1, EAGER)) {
            join(cluster.topics(1).create("t", Map.of()));
            join(cluster.topics(1)
                    .push(
                            "t",
                            List.of(
                                    Message.of("first").withKey("a"),
                                    Message.of("second").withKey("a"),
                                    Message.of("other").withKey("b"),
                                    Message.of("x".repeat(20_000)).withKey("a"))));
            eventually()
                    .until(() -> cluster.shard(1).snapshotIndex() > 0
                            && !cluster.parts(1).isEmpty());
            flip(cluster, "second", 0);

            assertThat(bodies(cluster.topics(1).list("t", 10))).containsExactly("first", "other");
        }
    }

    @Test
    void aDamagedHeaderStopsTheReplicaThatWouldHaveToGuess() throws IOException {
        try (StorageCluster cluster = filled()) {
            flip(cluster, "second", -40);

            assertThat(failureOf(cluster.topics(1).list("t", 10)).reason()).isIn(Reason.UNKNOWN, Reason.UNAVAILABLE);
            eventually()
                    .untilAsserted(
                            () -> assertThat(String.join(" ", cluster.shard(1).problems()))
                                    .contains("header of entry 2", "move"));
        }
    }

    @Test
    void aMissingPartStopsTheReplicaAtItsStart() throws IOException {
        try (StorageCluster cluster = filled()) {
            cluster.stop(1);
            for (Path part : cluster.parts(1)) {
                Files.delete(part);
            }
            cluster.start(1);

            eventually()
                    .untilAsserted(
                            () -> assertThat(String.join(" ", cluster.shard(1).problems()))
                                    .contains("1-1.part", "missing"));
        }
    }

    @Test
    void callsOnTopicsThatNeverWereFoundNoShardSoThatTheMemberCanStillJoinACluster() {
        try (StorageCluster cluster = StorageCluster.up(folder, 1)) {
            TopicService topics = cluster.topics(1);
            assertThat(List.<CompletionStage<?>>of(
                            topics.list("t", 1), topics.push("t", Message.of("a")), topics.purge("t")))
                    .allMatch(stage -> failureOf(stage).reason() == Reason.NO_SUCH_TOPIC);
            assertThat(failureOf(cluster.buckets(1)
                                    .bind("b", BucketBinding.builder("id", "t").build()))
                            .reason())
                    .isEqualTo(Reason.NO_SUCH_BUCKET);
            assertThat(join(topics.delete("t"))).isFalse();
            assertThat(join(cluster.buckets(1).forget("b"))).isFalse();

            assertThat(cluster.shard(1).clusterId()).isEmpty();
            assertThat(cluster.folder(1)).doesNotExist();
        }
    }

    /** Its snapshot and the log after it each hold every kind of command. */
    @Test
    void theFirstFormatOpensWhole() throws IOException {
        Path fixture = RESOURCES.resolve("queue-format-1");
        Path replica = folder.resolve("node-1/belfry-data/default");
        try (Stream<Path> files = Files.walk(fixture)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = replica.resolve(fixture.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
        List<String> markers = Files.readAllLines(RESOURCES.resolve("queue-format-1.markers"));

        try (StorageCluster cluster = StorageCluster.up(folder, 1)) {
            TopicService topics = cluster.topics(1);
            for (String round : List.of("a", "b")) {
                TopicView view = join(topics.meta(round));
                assertThat(List.of(view.pushed(), view.visible(), view.leased(), view.deleted(), view.deadLettered()))
                        .isEqualTo(List.of(6L, 3L, 1L, 1L, 1L));
                assertThat(view.attributes()).containsEntry("MaximumPartSize", "4096");
                assertThat(view.bindings())
                        .singleElement()
                        .extracting(TopicView.Binding::filter)
                        .isEqualTo(
                                NotificationFilter.builder().payload("k", "v").build());
                List<Entry> entries = join(topics.peek(round, 10));
                assertThat(entries.get(0).message())
                        .isEqualTo(Message.of("held é", Map.of("b", MessageAttribute.of("Binary", new byte[] {1}))));
                assertThat(entries.get(3).message().body()).contains("\"key\":\"sw-1\"");
                assertThat(bodies(topics.peek(round + "-letters", 10))).containsExactly("poison");
                assertThat(join(topics.trim(round, markers.remove(0)))).isTrue();
                assertThat(join(topics.meta(round + "-pushed"))).satisfies(pushed -> {
                    assertThat(List.of(pushed.deleted(), pushed.dropped())).containsOnly(1L);
                    assertThat(pushed.pusher().orElseThrow().lastError()).contains("refused");
                });
                assertThat(join(cluster.buckets(1).bucket(round)).bindings())
                        .containsExactly(BucketBinding.builder("id", round)
                                .event("s3:ObjectCreated:*")
                                .regex("sw-.")
                                .tag("t", "u")
                                .build());
            }
            assertThat(join(topics.topics())).hasSize(6);
            assertThat(join(cluster.buckets(1).buckets())).hasSize(2);

            assertThat(join(topics.meta("a")).consumers())
                    .map(ConsumerView::name)
                    .containsExactly("a");
            join(topics.createConsumer(
                    "a", "audit", ConsumerOptions.defaults().withStart(StartPoint.at(Instant.EPOCH))));
            List<String> stored = bodies(topics.peek("a", 10));
            cluster.stop(1);
            cluster.start(1).ready();
            assertThat(bodies(cluster.topics(1).list("audit", 10))).isNotEmpty().isEqualTo(stored);
        }
    }

    /** Three entries, all in a snapshot. */
    private StorageCluster filled() {
        StorageCluster cluster = StorageCluster.up(folder, 1, EAGER);
        join(cluster.topics(1).create("t", Map.of()));
        join(cluster.topics(1)
                .push(
                        "t",
                        Stream.of("first", "second", "x".repeat(20_000))
                                .map(Message::of)
                                .toList()));
        eventually().until(() -> cluster.shard(1).snapshotIndex() > 0);
        return cluster;
    }

    private static void flip(StorageCluster cluster, String text, int distance) throws IOException {
        cluster.stop(1);
        Path part = cluster.parts(1).get(0);
        byte[] bytes = Files.readAllBytes(part);
        bytes[new String(bytes, ISO_8859_1).indexOf(text) + distance] ^= 1;
        Files.write(part, bytes);
        cluster.start(1).ready();
    }
}

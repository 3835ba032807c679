package io.belfry.testkit;

import static io.belfry.api.data.LogicalDatastoreType.CONFIGURATION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.admin.ShardView;
import io.belfry.api.data.DataPath;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.Page;
import io.belfry.api.queue.StartPoint;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Where topics go, and that it makes no difference to those who use them. */
class ShardedTopicsTest {
    private TestCluster cluster;

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void threeMembersKeepToTheDefaultShard() {
        start(3);

        assertThat(create("t", Map.of()).shards()).containsExactly("default");
        assertThat(shards()).hasSize(1);
    }

    @Test
    void fiveMembersEachHoldThreeFifthsOfTheTopics() {
        start(5);
        IntStream.range(0, 20).forEach(n -> create("t" + n, Map.of()));

        for (int n = 1; n <= 5; n++) {
            assertThat(cluster.node(n).shards().shards().stream()
                            .filter(ShardView::hasReplica)
                            .mapToInt(ShardView::topics)
                            .sum())
                    .isEqualTo(12);
        }
    }

    @Test
    void aTopicKeepsItsShardsAndAShardItsTopics() {
        start(3);
        cluster.await(cluster.node(1).shards().createShard("s", List.of()));
        create("t", Map.of("Shard", "s"));

        assertThatThrownBy(() -> create("t", Map.of("Shard", "default"))).hasMessageContaining("on the shard s");
        assertThatThrownBy(() -> cluster.await(topics(2).update("t", Map.of("Partitions", "2"))))
                .hasMessageContaining("keeps the shards");
        assertThatThrownBy(() -> create("u", Map.of("Shard", "absent")))
                .hasMessageContaining("There is no shard absent");
        assertThatThrownBy(() -> cluster.await(cluster.node(2).shards().deleteShard("s")))
                .hasMessageContaining("has 1 topic");
        cluster.await(topics(3).delete("t"));
        assertThat(cluster.await(cluster.node(2).shards().deleteShard("s"))).isTrue();
    }

    @Test
    void aShardWithFewerReplicasTakesOnlyTopicsThatNameIt() {
        start(5);
        cluster.await(cluster.node(1).shards().createShard("pair", List.of("node-1", "node-2")));

        for (int n = 0; n < 12; n++) {
            assertThat(create("t" + n, Map.of("Partitions", "5")).shards()).doesNotContain("pair");
        }
        assertThat(create("named", Map.of("Shard", "pair")).shards()).containsExactly("pair");
    }

    @Test
    void aDrainedMemberGetsOnlyWhatIsMovedToIt() {
        start(5);
        create("t", Map.of());
        cluster.await(cluster.node(1).shards().drain("node-5"));
        ShardView moved = shards().get(1);

        cluster.await(cluster.node(1)
                .shards()
                .moveReplica(moved.name(), moved.voters().get(0), "node-5"));
        cluster.pass(Duration.ofMinutes(1));

        assertThat(shards().stream().skip(1).filter(shard -> shard.voters().contains("node-5")))
                .extracting(ShardView::name)
                .containsExactly(moved.name());
    }

    @Test
    void partitionsKeepEachKeysOrderForConsumersAndReaders() {
        start(5);
        assertThat(create("t", Map.of("Partitions", "4")).shards()).hasSize(4).doesNotHaveDuplicates();
        List<String> pushed = IntStream.range(0, 200)
                .mapToObj(n -> (char) ('a' + n % 20) + "" + n)
                .toList();
        pushed.stream()
                .map(body -> topics(1).push("t", Message.of(body).withKey(body.substring(0, 1))))
                .toList()
                .forEach(cluster::await);

        List<String> read = new ArrayList<>();
        StartPoint from = StartPoint.start();
        for (int turn = 0; turn < 100 && read.size() < pushed.size(); turn++) {
            Page page = cluster.await(topics(1 + turn % 5).read("t", from, 17, Duration.ZERO));
            page.entries().forEach(entry -> read.add(entry.message().body()));
            from = StartPoint.after(page.marker());
        }

        assertThat(byKey(read)).isEqualTo(byKey(pushed));
        assertThat(byKey(takeAll("t"))).isEqualTo(byKey(pushed));
        assertThat(cluster.await(topics(2).meta("t")).deleted()).isEqualTo(200);
    }

    @Test
    void aWaitingListHearsOfAnyPartition() {
        start(5);
        create("t", Map.of("Partitions", "4"));
        for (int n = 0; n < 12; n++) {
            CompletionStage<List<Entry>> waiting =
                    topics(2).list("t", 1, ListOptions.defaults().withWaitTime(Duration.ofSeconds(20)));
            cluster.pass(Duration.ofSeconds(1));
            cluster.await(topics(3).push("t", Message.of("m" + n).withKey("k" + n)));

            assertThat(cluster.await(waiting))
                    .extracting(entry -> entry.message().body())
                    .containsExactly("m" + n);
        }
    }

    @Test
    void recordsAndDeadLettersWaitForAShardThatIsAwayAndArriveOnce() {
        start(3);
        cluster.await(cluster.node(1).shards().createShard("edge", List.of("node-3")));
        create("records", Map.of("Shard", "edge"));
        create("dead", Map.of("Shard", "edge"));
        create(
                "jobs",
                Map.of(
                        "DeadLetterTopic",
                        "dead",
                        "MaxReceiveCount",
                        "1",
                        "VisibilityTimeout",
                        "1",
                        "Shard",
                        "default"));
        put("/devices", Map.of());
        cluster.await(cluster.node(1)
                .buckets()
                .bind("devices", BucketBinding.builder("all", "records").build()));
        cluster.node(3).crash();
        cluster.leader();

        put("/devices/core-1", 1);
        cluster.await(topics(1).push("jobs", Message.of("spoiled")));
        cluster.await(topics(1).list("jobs", 1));
        cluster.await("both to wait", () -> shards().get(0).waitingRecords() == 2);
        assertThatThrownBy(() -> cluster.await(topics(1).push("dead", Message.of("m"))))
                .hasMessageContaining("edge");
        cluster.node(3).start();
        cluster.await("both to arrive", () -> shards().get(0).waitingRecords() == 0);

        assertThat(takeAll("dead")).containsExactly("spoiled");
        assertThat(takeAll("records")).singleElement().asString().contains("core-1");
    }

    @Test
    void aMemberThatIsGoneIsDrainedAndNothingIsLost() {
        start(5);
        create("t", Map.of("Partitions", "5"));
        List<String> pushed = IntStream.range(0, 50).mapToObj(Integer::toString).toList();
        pushed.forEach(
                body -> cluster.await(topics(1).push("t", Message.of(body).withKey(body))));
        cluster.node(5).crash();
        cluster.leader();

        cluster.await(cluster.node(1).shards().drain("node-5"));
        cluster.node(4).crash();
        cluster.leader();
        cluster.await(
                "leaders",
                () -> shards().stream()
                        .allMatch(shard -> shard.leader()
                                .filter(name -> !name.equals("node-4"))
                                .isPresent()));

        assertThat(shards().stream().skip(1))
                .allSatisfy(shard -> assertThat(shard.voters()).hasSize(3).doesNotContain("node-5"));
        assertThat(takeAll("t")).containsExactlyInAnyOrderElementsOf(pushed);
    }

    @Test
    void anApplicationThatDeclaresAndPushesAtOnceLosesNothing() {
        start(5);
        List<String> handled = new ArrayList<>();
        cluster.install(node -> {
            var unusedDeclaration = node.topics().declare("tickets", Map.of("Partitions", "3"));
            node.topics()
                    .consume("tickets", Entry.class)
                    .to(entry -> handled.add(entry.message().body()));
            var unusedId = node.topics().push("tickets", Message.of(node.name()));
        });

        cluster.await("five tickets", () -> handled.size() == 5);
        assertThat(handled).doesNotHaveDuplicates();
    }

    private void start(int members) {
        cluster = TestCluster.simulated(members, 26, Map.of());
    }

    private TopicService topics(int number) {
        return cluster.node(number).topics();
    }

    private List<ShardView> shards() {
        return cluster.node(1).shards().shards();
    }

    private TopicView create(String topic, Map<String, String> attributes) {
        return cluster.await(topics(1).create(topic, attributes));
    }

    private void put(String pointer, Object value) {
        cluster.await(cluster.node(1)
                .data()
                .newTransaction()
                .put(CONFIGURATION, DataPath.parse(pointer), value)
                .commit());
    }

    /** Lists on one member, and deletes on another. */
    private List<String> takeAll(String topic) {
        List<String> bodies = new ArrayList<>();
        for (List<Entry> listed = cluster.await(topics(2).list(topic, 30));
                !listed.isEmpty();
                listed = cluster.await(topics(2).list(topic, 30))) {
            for (Entry entry : listed) {
                bodies.add(entry.message().body());
                assertThat(cluster.await(topics(3).trim(topic, entry.marker()))).isTrue();
            }
        }
        return bodies;
    }

    private static Map<Character, List<String>> byKey(List<String> bodies) {
        return bodies.stream().collect(Collectors.groupingBy(body -> body.charAt(0)));
    }
}

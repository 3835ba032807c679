package io.belfry.itests;

import static io.belfry.cluster.NodeConsole.quote;
import static io.belfry.itests.SharedNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.belfry.cluster.ClusterException;
import io.belfry.cluster.Folders;
import io.belfry.cluster.KarafNode;
import io.belfry.cluster.LocalCluster;
import io.belfry.cluster.Provider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Three nodes go from an earlier release to this one, one at a time and under load. */
@Tag("long")
@EnabledIfSystemProperty(
        named = "belfry.previous",
        matches = ".+",
        disabledReason = "Needs an earlier release's distribution")
class UpgradeIT {
    private static final Path FOLDER = SharedNodes.CHECKOUT.resolve("itests/cluster/target/upgraded nodes");
    private static final Path PRESENT = SharedNodes.CHECKOUT.resolve("karaf-distribution/target/assembly");

    /** What one peek shows of a topic. */
    private static final int MOST_ROUNDS = 1000;

    private final LocalCluster cluster = LocalCluster.endingWithThisProcess(FOLDER, List.of(LocalCluster.SHORT_LIVED));
    private final Set<String> published = ConcurrentHashMap.newKeySet();
    private final Set<String> committed = ConcurrentHashMap.newKeySet();
    private volatile boolean stopped;

    @AfterEach
    void stop() {
        stopped = true;
        cluster.abandon();
    }

    @Test
    void theReplicasEndEqualAndNothingAcknowledgedIsLost() throws IOException {
        cluster.wipe();
        cluster.up(Path.of(System.getProperty("belfry.previous")), 3, LocalCluster.freeBasePort(3), Provider.AKKA);
        KarafNode first = cluster.node(1);
        first.exec("belfry:topic-create --quota 4096 full; belfry:topic-bind full 'load.*'");
        for (KarafNode node : cluster.nodes()) {
            first.exec("belfry:topic-create " + node.name() + "; belfry:topic-bind " + node.name() + " load."
                    + node.name());
            node.set("io.belfry.data", "snapshot.log.bytes", 32 << 10);
            subscribe(node);
        }
        first.exec("belfry:data-export --force " + quote(FOLDER.resolve("trees.jsonl")));
        List<CompletableFuture<Void>> load = cluster.nodes().stream()
                .map(node -> CompletableFuture.runAsync(() -> work(node), task -> new Thread(task).start()))
                .toList();
        awaitMoreWork();

        // A node that runs keeps the bundles in its cache.
        Folders.copy(PRESENT.resolve("system"), FOLDER.resolve("karaf/system"));
        for (KarafNode node : cluster.nodes()) {
            if (node.number() == 3) {
                assertThatThrownBy(() ->
                                first.exec("belfry:data-import --replace " + quote(FOLDER.resolve("trees.jsonl"))))
                        .hasMessageContaining("Upgrade or start node-3");
            }
            node.stop();
            bootPresentRelease(node);
            cluster.start(List.of(node));
            subscribe(node);
            awaitMoreWork();
        }
        stopped = true;
        load.forEach(CompletableFuture::join);

        eventually()
                .untilAsserted(() -> assertThat(cluster.nodes().stream()
                                .map(UpgradeIT::replicaOf)
                                .distinct())
                        .hasSize(1));
        assertThat(first.json("belfry:data-get config /load").fieldNames())
                .toIterable()
                .containsAll(committed);
        assertThat(marksIn(cluster.nodes().stream()
                        .map(node -> first.exec("belfry:topic-peek --json --max 1000 " + node.name()))))
                .containsAll(published);
        assertThat(marksIn(cluster.nodes().stream().map(UpgradeIT::heardOn))).containsAll(published);
        assertThat(first.json("belfry:topics --json full").findValue("dropped").asLong())
                .as("dropped as the earlier release defined it")
                .isPositive();
        assertThat(first.exec("belfry:data-import --replace " + quote(FOLDER.resolve("trees.jsonl"))))
                .contains("Imported");
        addShard();
        System.out.println("Upgraded with " + published.size() + " events confirmed and " + committed.size()
                + " commits acknowledged.");
    }

    private static void bootPresentRelease(KarafNode node) throws IOException {
        String features = "etc/org.apache.karaf.features.cfg";
        Pattern repository = Pattern.compile("mvn:io.belfry/belfry-features/[^/]+");
        String present = repository
                .matcher(Files.readString(PRESENT.resolve(features)))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        Path own = node.folder().resolve(features);
        Files.writeString(
                own,
                repository
                        .matcher(Files.readString(own))
                        .replaceAll(present)
                        .replaceAll("( belfry-[a-z-]+)/[0-9][\\w.]*", "$1"));
        Folders.delete(node.folder().resolve("data/cache"));
    }

    /** The topics of the earlier release stay where they are. */
    private void addShard() {
        cluster.node(1).exec("belfry:shard-create added");
        cluster.node(2).exec("belfry:topic-create --shard added later; belfry:topic-bind later after");
        cluster.node(1).exec("belfry:publish --guarantee at-least-once after '{\"mark\":\"mark-0-1\"}'");
        assertThat(marksIn(Stream.of(cluster.node(3).exec("belfry:topic-peek --json later"))))
                .containsExactly("mark-0-1");
        assertThat(cluster.node(3).json("belfry:topics --json"))
                .allSatisfy(topic -> assertThat(topic.required("shards").get(0).asText())
                        .isEqualTo(topic.required("name").asText().equals("later") ? "added" : "default"));
    }

    private void work(KarafNode node) {
        for (int round = 0; !stopped && round < MOST_ROUNDS; ) {
            String mark = "mark-" + node.number() + "-" + round;
            try {
                node.exec("belfry:members");
                round++;
                node.exec("belfry:publish --guarantee at-least-once load." + node.name() + " '{\"mark\":\"" + mark
                        + "\"}'");
                published.add(mark);
                node.exec("belfry:data-put config /load/" + mark + " 1");
                committed.add(mark);
            } catch (ClusterException | UncheckedIOException e) {
                // It may or may not have taken effect.
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
        }
    }

    private void awaitMoreWork() {
        int wanted = committed.size() + 60;
        eventually().until(() -> committed.size() >= wanted);
    }

    private static void subscribe(KarafNode node) {
        node.exec("belfry:subscribe --group billing --policy round-robin --out "
                + quote(node.folder().resolve("billing.jsonl")) + " 'load.*'");
    }

    private static String heardOn(KarafNode node) {
        return Assertions.contentOf(node.folder().resolve("billing.jsonl").toFile());
    }

    private static List<String> marksIn(Stream<String> texts) {
        return texts.flatMap(text ->
                        Pattern.compile("mark-[0-9]-[0-9]+").matcher(text).results())
                .map(MatchResult::group)
                .toList();
    }

    /** Its own trees, accounts and entries. */
    private static List<Object> replicaOf(KarafNode node) {
        JsonNode topics = node.json("belfry:topics --json");
        List<Object> state = new ArrayList<>(List.of(node.exec("belfry:data-get --local config /")));
        for (JsonNode topic : topics) {
            Stream.of("pushed", "visible", "bytes", "dropped", "rejected")
                    .forEach(field -> state.add(topic.required(field)));
            state.add(marksIn(Stream.of(node.exec("belfry:topic-peek --json --max 1000 "
                    + topic.required("name").asText()))));
        }
        return state;
    }
}

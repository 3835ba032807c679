package io.belfry.itests;

import static io.belfry.itests.SharedNodes.all;
import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.leader;
import static io.belfry.itests.SharedNodes.node;
import static io.belfry.itests.SharedNodes.shard;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.cluster.NodeConsole;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The data trees on real nodes. Each test has a path of its own. */
@ExtendWith(SharedNodes.class)
@Tag("every-provider")
@Order(Integer.MAX_VALUE) // Last, so that the node that it kills need not start again.
class DataIT {
    private static final int COMMITS = Integer.getInteger("belfry.commits", 600);

    @Test
    void commitsThroughAFollowerSurviveTheLeadersDeathAndNoChangeIsSkipped() {
        int leader = leader();
        int follower = leader % 3 + 1;
        List<Watch> workers = Stream.of(1, 2, 3)
                .map(node -> Watch.on(node, "round-robin", "/failover/*"))
                .toList();
        List<Watch> leaders = Stream.of(1, 2, 3)
                .map(node -> Watch.on(node, "leader", "/*/marker"))
                .toList();
        node(follower).exec("belfry:data-put config /before/marker 1");

        var revisions = CompletableFuture.supplyAsync(() -> commit(follower, "failover", COMMITS));
        eventually()
                .pollInterval(Duration.ofMillis(20))
                .until(() ->
                        revisions.isDone() || workers.get(leader - 1).events().size() > COMMITS / 15);
        assertThat(leaders)
                .filteredOn(watch -> !watch.events().isEmpty())
                .map(Watch::node)
                .containsExactly(leader);
        node(leader).kill();
        assertThat(revisions).isNotDone();

        long first = revisions.join().get(0);
        assertThat(revisions.join())
                .as("each applied once")
                .isEqualTo(LongStream.range(first, first + COMMITS).boxed().toList());
        eventually()
                .untilAsserted(() -> assertThat(workers.stream()
                                .flatMap(watch -> watch.events().stream())
                                .map(event -> event.required("revision").asLong())
                                .collect(Collectors.toSet()))
                        .isEqualTo(Set.copyOf(revisions.join())));
        int heir = leader();
        assertThat(leaders.get(heir - 1).events()).singleElement().satisfies(event -> {
            assertThat(event.required("initial").asBoolean()).isTrue();
            assertThat(event.required("created")).hasToString("{\"/before/marker\":1}");
        });
        assertThat(leaders.get(6 - leader - heir - 1).events()).isEmpty();
    }

    @Test
    @Tag("long")
    void everyAcknowledgedCommitIsThereAfterAllThreeAreKilled() {
        var acknowledged = new AtomicInteger();
        var commits = CompletableFuture.runAsync(() -> {
            while (true) {
                node(1).exec("belfry:data-put config /crash/" + acknowledged.get() + " true");
                acknowledged.incrementAndGet();
            }
        });
        eventually().until(() -> acknowledged.get() > 50 || commits.isDone());

        SharedNodes.killAll();
        eventually().until(commits::isDone);
        SharedNodes.restart(1, 2, 3);

        assertThat(acknowledged.get()).isGreaterThan(50);
        assertThat(all())
                .allSatisfy(node -> assertThat(node.json("belfry:data-get --local config /crash")
                                .propertyStream()
                                .map(entry -> Integer.valueOf(entry.getKey())))
                        .containsAll(SharedNodes.numbers(0, acknowledged.get())));
    }

    @Test
    @Tag("long")
    void aFrozenFollowerAndAWipedOneReturnBySnapshotAndAListenerHearsWhatCameAndWent() throws IOException {
        int leader = leader();
        int frozen = leader % 3 + 1;
        node(leader).exec("belfry:data-put config /away '{\"kept\":1,\"deleted\":1}'");
        Watch watch = Watch.on(frozen, "all", "/away/*");

        SharedNodes.signal("-STOP", frozen);
        try {
            outgrowTheLog(leader);
            node(leader).exec("belfry:data-delete config /away/deleted");
            node(leader).exec("belfry:data-put config /away/added 1");
            outgrowTheLog(leader);
        } finally {
            SharedNodes.signal("-CONT", frozen);
        }

        eventually().untilAsserted(() -> assertThat(watch.replay()).containsExactly("/away/added", "/away/kept"));
        assertThat(watch.events())
                .as("the initial event, and one for both commits")
                .hasSize(2);

        node(frozen).kill();
        Files.move(
                node(frozen).folder().resolve("belfry-data"),
                node(frozen).folder().resolve("wiped-" + UUID.randomUUID()));
        SharedNodes.restart(frozen);

        assertThat(node(frozen).json("belfry:data-get --local config /away")).hasToString("{\"added\":1,\"kept\":1}");
        assertThat(shard(frozen).required("snapshot_index").asLong()).isPositive();
    }

    /** Commits until two more snapshots are taken, by when the log no longer starts where it now ends. */
    private static void outgrowTheLog(int leader) throws IOException {
        Path filler = node(leader).folder().resolve("filler.json");
        Files.writeString(filler, "\"" + "x".repeat(1 << 20) + "\"");
        for (int round = 0; round < 2; round++) {
            long before = shard(leader).required("snapshot_index").asLong();
            eventually().pollInterval(Duration.ofMillis(1)).until(() -> {
                node(leader).exec("belfry:data-put config /filler " + NodeConsole.quote("@" + filler));
                return shard(leader).required("snapshot_index").asLong() > before;
            });
        }
    }

    /** One at a time, in one login. Returns the revisions. */
    private static List<Long> commit(int node, String top, int count) {
        var out = new ByteArrayOutputStream();
        try (NodeConsole console = node(node).login()) {
            for (int number = 0; number < count; number++) {
                console.run(
                        "belfry:data-commit config '[{\"op\":\"put\",\"path\":\"/" + top + "/" + number
                                + "\",\"value\":1}]'",
                        out,
                        out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString(StandardCharsets.UTF_8).lines().map(Long::valueOf).toList();
    }
}

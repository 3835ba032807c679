package io.belfry.node.topics;

import static io.belfry.api.data.LogicalDatastoreType.CONFIGURATION;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataTransaction;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.model.internal.Json;
import io.belfry.testkit.storage.StorageCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The records of a commit that changes thousands of objects are appended over many steps, and none is lost for that. */
class LargeCommitsTest {
    private static final int OBJECTS = 30_000;

    private StorageCluster cluster;

    @BeforeEach
    void start(@TempDir Path folder) {
        cluster = StorageCluster.up(folder, 1, Map.of("snapshot.log.bytes", 16 << 10));
        join(cluster.topics(1).create("t", Map.of()));
        Map<String, Integer> objects =
                IntStream.range(0, OBJECTS).boxed().collect(Collectors.toMap(i -> "k" + i, i -> i));
        join(transaction().put(CONFIGURATION, DataPath.of("devices"), objects).commit());
        // An import waits for the log's level, as deferring does.
        join(cluster.replica(1).newImport()).close();
        join(cluster.buckets(1).bind("devices", BucketBinding.builder("id", "t").build()));
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void othersCommitMeanwhileAndLaterRecordsOfItsTopicComeAfterItsOwn() {
        var deletion =
                transaction().delete(CONFIGURATION, DataPath.of("devices")).commit();
        var bystander =
                transaction().put(CONFIGURATION, DataPath.of("other"), 1).commit();
        var successor = transaction()
                .put(CONFIGURATION, DataPath.of("devices", "k9999"), "again")
                .commit();

        join(bystander);
        join(successor);
        assertThat(pushed()).isLessThan(OBJECTS);

        join(deletion);
        assertThat(pushed()).isGreaterThanOrEqualTo(OBJECTS);
        eventually().until(() -> pushed() == OBJECTS + 1);
        List<String> changes = changes();
        assertThat(changes).doesNotHaveDuplicates().hasSize(OBJECTS + 1).endsWith("Delete k9999", "Put k9999");
    }

    @Test
    void aReplicaThatStopsHalfwayGoesOnWhereItWas() {
        var unused = transaction().delete(CONFIGURATION, DataPath.of("devices")).commit();
        // Enough of the log for a snapshot to be due.
        join(transaction()
                .put(CONFIGURATION, DataPath.of("other"), "x".repeat(2_000_000))
                .commit());
        assertThat(pushed()).isLessThan(OBJECTS);

        cluster.stop(1);
        cluster.start(1).ready();

        eventually().until(() -> pushed() == OBJECTS);
        assertThat(changes()).doesNotHaveDuplicates().hasSize(OBJECTS);
    }

    @Test
    void aTopicWithoutRoomForThemAllRefusesTheCommitWhole() {
        join(cluster.topics(1).update("t", Map.of(TopicAttributes.QUOTA_BYTES, "10000000")));

        assertThatThrownBy(() -> join(transaction()
                        .delete(CONFIGURATION, DataPath.of("devices"))
                        .commit()))
                .hasMessageContaining("The topic t is at its quota");

        assertThat(pushed()).isZero();
        assertThat(join(cluster.data(1).read(CONFIGURATION, DataPath.of("devices", "k1"))))
                .isPresent();
    }

    private DataTransaction transaction() {
        return cluster.data(1).newTransaction();
    }

    private long pushed() {
        return join(cluster.topics(1).topics()).get(0).pushed();
    }

    private List<String> changes() {
        List<String> changes = new ArrayList<>();
        while (join(cluster.topics(1).meta("t")).visible() > 0) {
            List<Entry> entries = join(cluster.topics(1).list("t", 1000));
            for (Entry entry : entries) {
                Object record =
                        ((List<?>) BucketsTest.at(Json.parse(entry.message().body()), "Records")).get(0);
                changes.add(BucketsTest.at(record, "eventName").toString().replaceAll(".*:", "") + " "
                        + BucketsTest.at(record, "s3", "object", "key"));
            }
            join(cluster.topics(1)
                    .trim(
                            "t",
                            entries.get(0).marker(),
                            entries.get(entries.size() - 1).marker()));
        }
        return changes;
    }
}

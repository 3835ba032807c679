package io.belfry.node.topics;

import static io.belfry.api.data.LogicalDatastoreType.CONFIGURATION;
import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;
import static io.belfry.testkit.storage.StorageCluster.failureOf;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.data.Commit;
import io.belfry.api.data.DataPath;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.api.queue.TopicService;
import io.belfry.model.internal.Json;
import io.belfry.testkit.storage.StorageCluster;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes to objects, and the records that they become. */
class BucketsTest {
    private StorageCluster cluster;
    private TopicService topics;
    private BucketService buckets;

    @BeforeEach
    void start(@TempDir Path folder) {
        cluster = StorageCluster.up(folder, 1);
        topics = cluster.topics(1);
        buckets = cluster.buckets(1);
        join(topics.create("t", Map.of("OpaqueData", "mine")));
        join(put("/devices", Map.of()));
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void aRecordDescribesTheObjectAndItsCommit() {
        join(buckets.bind("devices", binding().build()));
        Instant before = Instant.now().minusMillis(1);

        long revision = join(put(
                        "/devices/café 1~1a+b", Map.of("role", "core", "ports", 48, "tags", Map.of("site", "\uFFFF"))))
                .revision();

        Object record = records().get(0);
        assertThat(at(record, "eventName")).isEqualTo("ObjectCreated:Put");
        assertThat(Instant.parse((String) at(record, "eventTime"))).isBetween(before, Instant.now());
        assertThat(at(record, "opaqueData")).isEqualTo("mine");
        assertThat(at(record, "s3", "configurationId")).isEqualTo("id");
        assertThat(at(record, "s3", "bucket", "arn")).isEqualTo("arn:aws:s3:::devices");
        assertThat(at(record, "s3", "object", "key")).isEqualTo("caf%C3%A9+1/a%2Bb");
        assertThat(Long.parseLong((String) at(record, "s3", "object", "sequencer"), 16))
                .isEqualTo(revision);
        assertThat(at(record, "s3", "object", "metadata"))
                .isEqualTo(List.of(Map.of("key", "x-amz-meta-role", "val", "core")));
        assertThat(at(record, "s3", "object", "tags")).isEqualTo(List.of(Map.of("key", "site", "val", "\uFFFF")));
    }

    @Test
    void eachObjectThatACommitChangesGivesOneRecordHoweverItWasWritten() {
        join(buckets.bind("devices", binding().build()));

        join(put("/devices", Map.of("a", Map.of("n", 1), "b", 2)));
        join(put("/devices/a/n", 1));
        join(put("/devices/a/deep/er", 1));
        join(put("/elsewhere/a", 1));
        join(cluster.data(1)
                .newTransaction()
                .delete(CONFIGURATION, DataPath.of("devices"))
                .commit());

        assertThat(changes()).containsExactly("Put a", "Put b", "Put a", "Delete a", "Delete b");
    }

    @Test
    void filtersReadBackAndExclude() {
        Map<String, Object> core = Map.of("role", "core", "tags", Map.of("site", "north"));
        BucketBinding binding = binding()
                .event("s3:ObjectRemoved:*")
                .prefix("sw")
                .suffix("1")
                .regex("[a-z]+-[0-9]|nothing")
                .attribute("role", "core")
                .tag("site", "north")
                .build();
        join(buckets.setBindings("devices", List.of(binding)));

        join(put(
                "/devices",
                Map.of(
                        "sw-1", core,
                        "ap-1", core,
                        "sw-2", core,
                        "sw-11", core,
                        "swa-1", Map.of("role", "edge", "tags", Map.of("site", "north")),
                        "swb-1", Map.of("role", "core"))));
        join(put("/devices", Map.of()));

        assertThat(join(buckets.bucket("devices")).bindings()).containsExactly(binding);
        assertThat(changes()).containsExactly("Delete sw-1");
    }

    @Test
    void anyPathCanBeGivenAName() {
        assertThat(failureOf(buckets.bind("ports", binding().build())).reason()).isEqualTo(Reason.NO_SUCH_BUCKET);
        join(buckets.name("ports", OPERATIONAL, DataPath.parse("/sw/ports")));
        join(buckets.bind("ports", binding().build()));

        join(cluster.data(1)
                .newTransaction()
                .put(OPERATIONAL, DataPath.parse("/sw/ports/1"), "up")
                .commit());
        assertThat(join(buckets.forget("ports"))).isTrue();
        join(cluster.data(1)
                .newTransaction()
                .put(OPERATIONAL, DataPath.parse("/sw/ports/2"), "up")
                .commit());

        assertThat(changes()).containsExactly("Put 1");
    }

    @Test
    void aCommitWhoseRecordsARejectingTopicCannotTakeFailsWhole() {
        join(topics.create("roomy", Map.of()));
        join(topics.update("t", Map.of("QuotaBytes", "2000", "QuotaMode", "reject")));
        join(buckets.setBindings(
                "devices",
                List.of(
                        BucketBinding.builder("first", "roomy").build(),
                        binding().build())));

        assertThatThrownBy(() -> join(put("/devices", Map.of("a", 1, "b", 2, "c", 3))))
                .hasMessageContaining("The topic t is at its quota");

        assertThat(join(cluster.data(1).read(CONFIGURATION, DataPath.of("devices"))))
                .contains(Map.of());
        assertThat(join(topics.topics())).allMatch(topic -> topic.pushed() == 0);
    }

    @Test
    void anObjectWithHugeAttributesStillGivesARecord() {
        join(buckets.bind("devices", binding().attribute("role", "core").build()));

        join(put("/devices/big", Map.of("role", "core", "image", "x".repeat(2 << 20))));

        join(put("/devices/big/image", "x".repeat(200_000)));

        assertThat(records())
                .map(record -> at(record, "s3", "object", "truncated"))
                .containsExactly(true, true);
        assertThat(records()).map(record -> at(record, "s3", "object", "size")).containsExactly(1 << 20, 200_026);
    }

    @Test
    void aWrongBindingChangesNothingAndADeletedTopicTakesItsBindings() {
        BucketBinding good = binding().build();
        join(buckets.bind("devices", good));

        assertThat(List.of(
                        List.of(binding().event("s3:ObjectCreated:Cop").build()),
                        List.of(binding().regex("(").build()),
                        List.of(binding().prefix("\n").build()),
                        List.of(BucketBinding.builder("", "t").build()),
                        List.of(good, good)))
                .allMatch(wrong ->
                        failureOf(buckets.setBindings("devices", wrong)).reason() == Reason.INVALID);
        assertThat(failureOf(buckets.setBindings(
                                "devices",
                                List.of(BucketBinding.builder("id", "none").build())))
                        .reason())
                .isEqualTo(Reason.NO_SUCH_TOPIC);
        assertThat(join(buckets.bucket("devices")).bindings()).containsExactly(good);

        join(topics.delete("t"));
        assertThat(join(buckets.buckets())).isEmpty();
    }

    private static BucketBinding.Builder binding() {
        return BucketBinding.builder("id", "t");
    }

    private CompletionStage<Commit> put(String path, Object value) {
        return cluster.data(1)
                .newTransaction()
                .put(CONFIGURATION, DataPath.parse(path), value)
                .commit();
    }

    private List<Object> records() {
        return TopicsTest.bodies(topics.peek("t", 100)).stream()
                .<Object>map(body -> ((List<?>) at(Json.parse(body), "Records")).get(0))
                .toList();
    }

    private List<String> changes() {
        return records().stream()
                .map(record -> at(record, "eventName").toString().replaceAll(".*:", "") + " "
                        + at(record, "s3", "object", "key"))
                .toList();
    }

    static Object at(Object json, String... names) {
        Object value = json;
        for (String name : names) {
            value = ((Map<?, ?>) value).get(name);
        }
        return value;
    }
}

package io.belfry.testkit;

import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.EventType;
import io.belfry.api.Notification;
import io.belfry.api.NotificationFilter;
import io.belfry.api.data.DataPath;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import io.belfry.node.DeclaredTopics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@WithCluster(simulated = true)
@SuppressWarnings("FutureReturnValueIgnored") // Nobody has to wait for a declaration.
class DeclarationsTest {
    @EventType("link.down")
    record Down(int port) implements Notification {}

    private TestCluster cluster;

    @BeforeEach
    void take(TestCluster given) {
        cluster = given;
    }

    @Test
    void aDeclarationOutwaitsAnyTimeWithoutALeader() {
        cluster.node(2).stop();
        cluster.node(3).stop();
        var declared = topics().declare("faults", Map.of(TopicAttributes.VISIBILITY_TIMEOUT, "5"));
        cluster.pass(Duration.ofMinutes(10));
        assertThat(declared.toCompletableFuture()).isNotDone();

        cluster.node(2).start();
        cluster.await(declared);

        assertThat(cluster.await(topics().meta("faults")).visibilityTimeout()).hasSeconds(5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatAMemberDoesRightAfterItsDeclarationsFindsThemInForce(boolean hasLeader) {
        if (!hasLeader) {
            cluster.node(2).stop();
            cluster.node(3).stop();
        }
        TestNode node = cluster.node(1);
        topics().declare("faults", Map.of());
        topics().declareBinding("faults", "link.*", NotificationFilter.any());
        node.buckets()
                .declare(
                        "ports",
                        OPERATIONAL,
                        DataPath.of("ports"),
                        List.of(BucketBinding.builder("all", "faults").build()));

        List<CompletionStage<?>> calls = List.of(
                node.broker().publish(new Down(1), ClusterFixture.AT_LEAST_ONCE),
                topics().push("faults", new Down(2)),
                node.data()
                        .newTransaction()
                        .put(OPERATIONAL, DataPath.of("ports", "eth0"), 1)
                        .commit());
        if (!hasLeader) {
            cluster.pass(Duration.ofSeconds(5));
            cluster.node(2).start();
        }
        calls.forEach(cluster::await);

        assertThat(cluster.await(topics().meta("faults")).visible()).isEqualTo(3);
    }

    @Test
    void declaringAgainKeepsTheEntriesAndWhatAnOperatorHasSet() {
        cluster.install(node -> {
            node.topics().declare("faults", Map.of(TopicAttributes.VISIBILITY_TIMEOUT, "5"));
            node.topics().declareBinding("faults", "link.*", NotificationFilter.any());
        });
        cluster.await(topics().push("faults", new Down(1)));
        cluster.await(topics().update(
                        "faults",
                        Map.of(TopicAttributes.VISIBILITY_TIMEOUT, "9", TopicAttributes.QUOTA_BYTES, "9000")));

        cluster.node(2).crash();
        cluster.node(2).start();
        cluster.settle();

        TopicView topic = cluster.await(topics().meta("faults"));
        assertThat(topic.visible()).isEqualTo(1);
        assertThat(topic.bindings()).hasSize(1);
        assertThat(topic.attributes())
                .containsEntry(TopicAttributes.VISIBILITY_TIMEOUT, "5")
                .containsEntry(TopicAttributes.QUOTA_BYTES, "9000");
    }

    @Test
    void oneThatCannotSucceedYetIsNamedHoldsNothingUpAndIsTriedAgain() {
        var bound = topics().declareBinding("faults", "link.*", NotificationFilter.any());
        cluster.await(cluster.node(1).broker().publish(new Down(1), ClusterFixture.AT_LEAST_ONCE));
        assertThat(cluster.node(1).problems()).singleElement().asString().contains("Bundle test", "faults", "link.*");

        cluster.await(cluster.node(2).topics().create("faults", Map.of()));
        cluster.await(bound);

        assertThat(cluster.node(1).problems()).isEmpty();
    }

    @Test
    void whatIsWrongIsThrownAtOnce() {
        List<Runnable> wrong = List.of(
                () -> topics().declare("no spaces", Map.of()),
                () -> topics().declare("faults", Map.of("VisibilityTimout", "5")),
                () -> topics().declare("faults", Map.of(TopicAttributes.DEAD_LETTER_TOPIC, "faults")),
                () -> topics().declareBinding("faults", "*.down", NotificationFilter.any()),
                () -> cluster.node(1).buckets().declare("ports", OPERATIONAL, DataPath.of("*"), List.of()));

        assertThat(wrong)
                .allSatisfy(call -> assertThatThrownBy(call::run).isInstanceOf(IllegalArgumentException.class));
    }

    @Test
    void aSettingsFileDeclaresTopicsBindingsAndBuckets() {
        DeclaredTopics.parse(Map.ofEntries(
                        Map.entry("topics", "faults, dead"),
                        Map.entry("topic.faults.DeadLetterTopic", "dead"),
                        Map.entry("consumer.pager.topic", "faults"),
                        Map.entry("consumer.pager.Filter", "{\"event_type\":\"link.down\"}"),
                        Map.entry("binding.links.topic", "faults"),
                        Map.entry("binding.links.type", "link.*"),
                        Map.entry("binding.links.filter", "{\"payload\":{\"port\":\"7\"}}"),
                        Map.entry("bucket.net.ports.store", "operational"),
                        Map.entry("bucket.net.ports.path", "/ports"),
                        Map.entry("binding.gone.topic", "faults"),
                        Map.entry("binding.gone.bucket", "net.ports"),
                        Map.entry("binding.gone.events", "s3:ObjectRemoved:*"),
                        Map.entry("binding.gone.prefix", "eth")))
                .declare(topics(), cluster.node(1).buckets());
        cluster.settle();

        TopicView topic = cluster.await(topics().meta("faults"));
        assertThat(topic.attributes()).containsEntry("DeadLetterTopic", "dead");
        assertThat(cluster.await(topics().consumer("pager")).attributes())
                .containsEntry("Filter", "{\"event_type\":\"link.down\"}");
        assertThat(topic.bindings())
                .singleElement()
                .returns("link.*", TopicView.Binding::type)
                .doesNotReturn(NotificationFilter.any(), TopicView.Binding::filter);
        assertThat(cluster.await(cluster.node(1).buckets().bucket("net.ports")).bindings())
                .containsExactly(BucketBinding.builder("gone", "faults")
                        .event("s3:ObjectRemoved:*")
                        .prefix("eth")
                        .build());
        assertThat(cluster.node(1).problems()).isEmpty();
    }

    @Test
    void aWrongFileIsRefusedWithEveryFaultAndNoPassword() {
        assertThatThrownBy(() -> DeclaredTopics.parse(Map.of(
                        "topics",
                        "faults",
                        "topic.faults.QuotaMode",
                        "drop",
                        "topic.fualts.password",
                        "hunter2",
                        "consumer.pager.topic",
                        "faults",
                        "consumer.pager.filter",
                        "{}",
                        "binding.links.topic",
                        "fault",
                        "bucket.ports.store",
                        "running")))
                .hasMessageContainingAll(
                        "In topic.faults: QuotaMode is \"drop\"",
                        "no setting \"topic.fualts.password\"",
                        "binding.links.topic is \"fault\", but it is not listed in topics",
                        "In consumer.pager: There is no attribute filter",
                        "binding.links.type is missing",
                        "bucket.ports.store is \"running\"",
                        "bucket.ports.path is missing")
                .hasMessageNotContainingAny("hunter2", "..");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {"bucket.ports.path | /ports # the core's | comments", "binding.gone.prefix | \"eth\" | quotes"})
    void aValueThatKarafWouldMisreadIsRefused(String key, String value, String cause) {
        Map<String, String> file = new HashMap<>(Map.of(
                "topics",
                "faults",
                "bucket.ports.store",
                "config",
                "bucket.ports.path",
                "/ports",
                "binding.gone.topic",
                "faults",
                "binding.gone.bucket",
                "ports"));
        file.put(key, value);

        assertThatThrownBy(() -> DeclaredTopics.parse(file)).hasMessageContainingAll(key, cause);
    }

    private TopicService topics() {
        return cluster.node(1).topics();
    }
}

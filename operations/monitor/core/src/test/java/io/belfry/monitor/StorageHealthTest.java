package io.belfry.monitor;

import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.JsonNotification;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.Trouble;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.monitor.internal.Monitor;
import io.belfry.monitor.internal.Parts;
import io.belfry.monitor.jmx.MBeans;
import io.belfry.testkit.storage.StorageCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.management.Attribute;
import javax.management.AttributeNotFoundException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The judgement and the MBeans on two real replicas, which the last test breaks. */
@Timeout(120)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StorageHealthTest {
    @TempDir
    static Path folder;

    private static StorageCluster cluster;
    private static int watched;
    private static Monitor monitor;

    @BeforeAll
    static void start() {
        cluster = StorageCluster.up(folder, 2);
        watched = cluster.leader();
        monitor = new Monitor(() -> new Parts(
                Optional.of(cluster.host(watched).broker().view()),
                () -> List.of(cluster.shard(watched)),
                Optional.of(cluster.topics(watched)),
                true,
                List.of()));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void theMBeansShowTheSameFiguresAndNothingCanBeChangedThroughThem() throws Exception {
        join(cluster.topics(1).create("faults", Map.of()));
        join(cluster.topics(1).push("faults", Message.of("one")));
        join(cluster.broker(2).subscribe("t").group("audit").to(event -> {}).spread());
        cluster.broker(watched).publish(JsonNotification.of("other", Map.of()));
        MBeanServer server = MBeanServerFactory.newMBeanServer();
        var counters = new ObjectName("io.belfry:type=Counters");

        try (var mbeans = new MBeans(server, monitor)) {
            assertThat(server.getAttribute(counters, "Unheard")).isEqualTo(1L);
            assertThat(server.getAttributes(counters, new String[] {"DroppedListenerFailed", "Nothing"}))
                    .containsExactly(new Attribute("DroppedListenerFailed", 0L));
            assertThat(server.getMBeanInfo(counters).getAttributes()).hasSameSizeAs(Counter.values());
            assertThat(server.getAttribute(new ObjectName("io.belfry:type=Health"), "Healthy"))
                    .isEqualTo(true);
            assertThat(column(server, "Members", "name")).containsExactly("node-1", "node-2");
            assertThat(column(server, "Links", "to")).containsExactly("node-2", "node-1");
            assertThat(column(server, "Subscriptions", "group")).containsExactly("audit");
            assertThat(column(server, "Shards", "leader")).containsExactly("node-" + cluster.leader());
            assertThat(column(server, "Topics", "visible")).contains(1L);
            assertThatThrownBy(() -> server.setAttribute(counters, new Attribute("Unheard", 0L)))
                    .isInstanceOf(AttributeNotFoundException.class);
            assertThat(server.queryNames(new ObjectName("io.belfry:*"), null))
                    .hasSize(3)
                    .allSatisfy(name -> {
                        assertThat(server.getMBeanInfo(name).getOperations()).isEmpty();
                        assertThat(server.getMBeanInfo(name).getAttributes()).noneMatch(MBeanAttributeInfo::isWritable);
                    });
        }
        assertThat(server.queryNames(new ObjectName("io.belfry:*"), null)).isEmpty();
    }

    @Test
    void aTopicsProblemIsNamedUntilItIsMended() {
        join(cluster.topics(1).create("dead", Map.of()));
        join(cluster.topics(1).create("work", Map.of(TopicAttributes.DEAD_LETTER_TOPIC, "dead")));
        join(cluster.topics(1).delete("dead"));

        eventually()
                .untilAsserted(() -> assertThat(join(monitor.troubles()))
                        .map(Trouble::cause)
                        .singleElement()
                        .asString()
                        .startsWith("The topic work: Its dead-letter topic dead has been deleted."));

        join(cluster.topics(1).create("dead", Map.of()));
        eventually().untilAsserted(() -> assertThat(join(monitor.troubles())).isEmpty());
    }

    @Test
    void aClusterOfSeveralMembersWithOneVoterIsNotHealthy(@TempDir Path other) {
        try (StorageCluster lopsided = StorageCluster.up(other, 2, Map.of("first.voters", "node-1"))) {
            var second = new Monitor(() -> new Parts(
                    Optional.of(lopsided.host(2).broker().view()),
                    () -> List.of(lopsided.shard(2)),
                    Optional.empty(),
                    true,
                    List.of()));

            eventually()
                    .untilAsserted(() -> assertThat(join(second.troubles()))
                            .map(Trouble::cause)
                            .singleElement()
                            .asString()
                            .startsWith("Of 2 members only node-1 votes"));
        }
    }

    /** It is the leader that stays, since the reads of a watcher are what could keep it in office. */
    @Test
    @Order(Integer.MAX_VALUE)
    void withoutAMajorityTheMissingLeaderIsNamedAndTheMemberIsNotReady() {
        assertThat(monitor.isReady()).isTrue();

        cluster.stop(3 - watched);

        eventually()
                .untilAsserted(() -> assertThat(join(monitor.troubles()))
                        .map(each -> each.cause() + " " + each.advice())
                        .containsExactly("The shard default has no leader."
                                + " Nothing commits until a majority of node-1, node-2 is up."));
        assertThat(monitor.isReady()).isFalse();
    }

    private static List<Object> column(MBeanServer server, String table, String item) throws Exception {
        var rows = (CompositeData[]) server.getAttribute(new ObjectName("io.belfry:type=Cluster"), table);
        return List.of(rows).stream().map(row -> row.get(item)).toList();
    }
}

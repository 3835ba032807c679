package io.belfry.examples.sdn;

import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.Receipt;
import io.belfry.api.data.DataSnapshot;
import io.belfry.examples.sdn.AlarmManager.Active;
import io.belfry.examples.sdn.AlarmManager.Ticket;
import io.belfry.testkit.TestCluster;
import io.belfry.testkit.TestNode;
import io.belfry.testkit.WithCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

@WithCluster(simulated = true, settings = "receipt.deadline.millis=60000")
class AlarmManagerTest {
    private static final MessageProperties CONFIRMED =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();

    private final Random random = new Random(1);
    private final Map<String, Active> expected = new HashMap<>();
    private final Set<Ticket> raised = new HashSet<>();
    private final List<CompletableFuture<Receipt>> receipts = new ArrayList<>();

    @Test
    void theTreeAndTheTicketsAreRightThoughTheLeaderIsKilledMidStream(TestCluster cluster) {
        cluster.install(AlarmManagerTest::start);
        TestNode victim = cluster.leader();
        TestNode source = cluster.node(victim.name().equals("node-1") ? 2 : 1);

        publish(source, 500);
        cluster.await(
                "a hundred receipts",
                () -> receipts.stream().filter(CompletableFuture::isDone).count() >= 100);
        assertThat(receipts).anyMatch(receipt -> !receipt.isDone());
        victim.crash();
        publish(source, 500);

        assertAllIsRecorded(cluster, source);
    }

    @Test
    void itStartsRightWhenInstalledBeforeThereIsALeader(TestCluster cluster) {
        cluster.node(2).stop();
        cluster.node(3).stop();
        cluster.install(AlarmManagerTest::start);

        publish(cluster.node(1), 50);
        cluster.pass(Duration.ofSeconds(5));
        assertThat(receipts).noneMatch(CompletableFuture::isDone);

        cluster.node(2).start();

        assertAllIsRecorded(cluster, cluster.node(1));
    }

    private static void start(TestNode node) {
        new AlarmManager(node.broker(), node.data(), node.topics());
    }

    private void publish(TestNode source, int count) {
        for (int i = 0; i < count; i++) {
            Alarm alarm = new Alarm("device-" + random.nextInt(40), "fault-" + random.nextInt(8), random.nextBoolean());
            Set<String> faults = expected.computeIfAbsent(alarm.device(), unused -> new Active(new HashSet<>()))
                    .faults();
            if (alarm.active()) {
                faults.add(alarm.fault());
                raised.add(new Ticket(alarm.device(), alarm.fault()));
            } else {
                faults.remove(alarm.fault());
            }
            receipts.add(source.broker().publish(alarm, CONFIRMED).toCompletableFuture());
        }
    }

    private void assertAllIsRecorded(TestCluster cluster, TestNode reader) {
        assertThat(receipts).allMatch(receipt -> cluster.await(receipt).delivered());
        // The tickets that a dead consumer held come again when their leases end.
        cluster.pass(Duration.ofSeconds(40));

        DataSnapshot trees = cluster.await(reader.data().snapshot());
        expected.values().removeIf(active -> active.faults().isEmpty());
        assertThat(trees.children(OPERATIONAL, AlarmManager.ALARMS, Active.class))
                .isNotEmpty()
                .isEqualTo(expected);
        assertThat(trees.children(OPERATIONAL, AlarmManager.TICKETS, Object.class)
                        .keySet())
                .flatMap(device -> trees.children(OPERATIONAL, AlarmManager.TICKETS.child(device), Ticket.class)
                        .values())
                .containsExactlyInAnyOrderElementsOf(raised);
    }
}

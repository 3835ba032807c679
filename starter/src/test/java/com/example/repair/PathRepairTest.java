package com.example.repair;

import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Event;
import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.Selectors;
import io.belfry.testkit.TestCluster;
import io.belfry.testkit.TestNode;
import io.belfry.testkit.WithCluster;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Three real brokers in this JVM, each with the application, the trees and the topics. */
@WithCluster
class PathRepairTest {
    private static final MessageProperties CONFIRMED =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();

    @BeforeEach
    void install(TestCluster cluster) {
        cluster.install(node -> new PathRepair(node.broker(), node.data(), node.topics()));
    }

    @Test
    void oneNodeRepairsAllLinksOfASwitchWhoeverReportsThem(TestCluster cluster) {
        List<Event<Rerouted>> repairs = new CopyOnWriteArrayList<>();
        TestNode watcher = cluster.node(1);
        cluster.await(watcher.broker()
                .subscribe(Rerouted.class)
                .selector(Selectors.all())
                .toEvents(repairs::add)
                .spread());

        for (int node = 1; node <= 3; node++) {
            cluster.await(cluster.node(node).broker().publish(new LinkDown("openflow:7", node), CONFIRMED));
        }
        cluster.settle();

        assertThat(repairs)
                .hasSize(3)
                .map(Event::publisherId)
                .containsOnly(repairs.get(0).publisherId());
        assertThat(cluster.await(
                        watcher.data().read(OPERATIONAL, PathRepair.AVOIDED.child("openflow:7"), Avoided.class)))
                .contains(new Avoided(Set.of(1, 2, 3)));
        assertThat(cluster.await(watcher.topics().meta(PathRepair.WORK_ORDERS)).deleted())
                .isEqualTo(3);
    }

    @Test
    void theSurvivorsTakeOverTheSwitchesOfACrashedNode(TestCluster cluster) {
        TestNode reporter = cluster.node(1);
        var receipts = IntStream.rangeClosed(1, 20)
                .mapToObj(number -> reporter.broker().publish(new LinkDown("openflow:" + number, 1), CONFIRMED))
                .toList();

        cluster.node(3).crash();
        receipts.forEach(cluster::await);

        assertThat(cluster.await(reporter.data().snapshot()).children(OPERATIONAL, PathRepair.AVOIDED, Avoided.class))
                .hasSize(20);
    }
}

package com.example.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Event;
import io.belfry.api.Selectors;
import io.belfry.testkit.TestCluster;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Three real brokers in this JVM. The application runs on nodes 2 and 3, and node 1 watches what it does. */
class PathRepairTest {
    private final TestCluster cluster = TestCluster.of(3);
    private final List<Event<Rerouted>> repairs = new CopyOnWriteArrayList<>();

    @BeforeEach
    void start() {
        cluster.await(new PathRepair(cluster.node(2).broker()).ready());
        cluster.await(new PathRepair(cluster.node(3).broker()).ready());
        cluster.await(cluster.node(1)
                .broker()
                .subscribe(Rerouted.class)
                .selector(Selectors.all())
                .toEvents(repairs::add)
                .spread());
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void oneNodeRepairsAllLinksOfASwitchWhoeverReportsThem() {
        for (int node = 1; node <= 3; node++) {
            cluster.node(node).broker().publish(new LinkDown("openflow:7", node));
        }
        cluster.await("three repairs", () -> repairs.size() >= 3);
        cluster.settle();

        assertThat(repairs).map(repair -> repair.notification().port()).containsExactlyInAnyOrder(1, 2, 3);
        assertThat(repairs).map(Event::publisherId).containsOnly(repairs.get(0).publisherId());
    }

    @Test
    void theSurvivorTakesOverTheSwitchesOfACrashedNode() {
        cluster.node(3).crash();

        for (int number = 1; number <= 20; number++) {
            cluster.node(1).broker().publish(new LinkDown("openflow:" + number, 1));
        }
        cluster.await("twenty repairs", () -> repairs.size() >= 20);

        assertThat(repairs).map(Event::publisherId).containsOnly("node-2");
    }
}

package io.belfry.push;

import static io.belfry.push.Pushing.numbers;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.queue.Message;
import io.belfry.testkit.storage.StorageCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** It waits out two election timeouts. */
@Tag("long")
class LeadershipTest {
    private static final PushSettings SETTINGS =
            PushSettings.parse(Map.of("allowed.endpoints", "localhost", "reply.timeout.millis", 3_600_000));

    @Test
    void aLeaderThatLosesItsMajorityLetsGoAndTheNextGoesOnAfterWhatWasConfirmed(@TempDir Path folder) {
        MemoryPusher pusher = new MemoryPusher();
        CountDownLatch release = new CountDownLatch(1);
        pusher.reception = records -> {
            if (records.get(0).message().body().equals("5")) {
                release.await();
            }
            return 1;
        };
        try (StorageCluster cluster = StorageCluster.up(folder, 3)) {
            int leader = cluster.leader();
            int first = leader % 3 + 1;
            int second = first % 3 + 1;
            try (PushDrain leading = drain(cluster, leader, pusher)) {
                try (PushDrain following = drain(cluster, first, pusher)) {
                    join(cluster.topics(first).create("t", Map.of("push-endpoint", "memory://localhost")));
                    join(cluster.topics(first)
                            .push("t", numbers(0, 10).stream().map(Message::of).toList()));
                    eventually()
                            .until(() -> join(cluster.topics(first).meta("t")).deleted() == 5);
                    assertThat(pusher.mostLinks).hasValue(1);
                }

                cluster.stop(first, second);

                eventually().until(() -> pusher.openLinks.get() == 0);
                release.countDown();
                cluster.start(first);
                try (PushDrain returned = drain(cluster, first, pusher)) {
                    eventually().until(() -> pusher.bodies("t").size() >= 10);
                }
            }
        }
        assertThat(pusher.bodies("t")).isEqualTo(numbers(0, 10));
    }

    private static PushDrain drain(StorageCluster cluster, int member, MemoryPusher pusher) {
        return new PushDrain(cluster.pushed(member), SETTINGS, List.of(pusher));
    }
}

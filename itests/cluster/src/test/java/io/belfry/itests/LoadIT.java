package io.belfry.itests;

import static io.belfry.itests.SharedNodes.eventually;
import static io.belfry.itests.SharedNodes.node;
import static io.belfry.itests.SharedNodes.publish;
import static io.belfry.itests.SharedNodes.total;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedNodes.class)
@Tag("every-provider")
class LoadIT {
    @Test
    void aMillionEventsFromATightLoopReachAnotherNodeInOrder() {
        var listener = ProbeListener.on(2, "g", "all");

        publish(1, 0, 1_000_000);

        listener.assertHeardInOrder(1_000_000);
    }

    @Test
    @Tag("ci")
    void aListenerBlockedForGoodCostsNoMemoryAndNoEventOfAnotherAndItsDropsAreCounted() throws IOException {
        var blocked = ProbeListener.blockedOn(2, "blocked", "all");
        var neighbour = ProbeListener.on(2, "neighbour", "all");
        long droppedBefore = total("dropped.slow");

        publish(1, 0, 200_000);
        neighbour.assertHeardInOrder(200_000);
        long publisherBytes = JvmInspector.liveBytes(node(1));
        long subscriberBytes = JvmInspector.liveBytes(node(2));
        publish(1, 200_000, 600_000);
        neighbour.assertHeardInOrder(800_000);

        // Keeping as little as eight bytes of each further event would show.
        assertThat(JvmInspector.liveBytes(node(1))).isLessThan(publisherBytes + 4_000_000);
        assertThat(JvmInspector.liveBytes(node(2))).isLessThan(subscriberBytes + 4_000_000);
        eventually().untilAsserted(() -> {
            JsonNode account = blocked.account();
            long backlog = account.required("backlog").asLong();
            assertThat(backlog)
                    .as("a queue that the first load filled ten times over")
                    .isBetween(1L, 20_000L);
            assertThat(account.required("delivered").asLong()).isZero();
            assertThat(account.required("slow").asBoolean()).isTrue();
            assertThat(account.required("dropped").asLong()).isEqualTo(800_000 - backlog);
            assertThat(total("dropped.slow") - droppedBefore).isEqualTo(800_000 - backlog);
        });
        eventually()
                .untilAsserted(() -> assertThat(SharedNodes.all())
                        .allSatisfy(node -> assertBalanced(node.json("belfry:stats --json"))));
    }

    private static void assertBalanced(JsonNode counters) {
        assertThat(sum(counters, "chosen|incoming"))
                .as("%s", counters)
                .isEqualTo(sum(counters, "delivered|forwarded|handed-over|queued|unconfirmed|dropped\\..*"));
    }

    private static long sum(JsonNode counters, String words) {
        return counters.propertyStream()
                .filter(counter -> counter.getKey().matches(words))
                .mapToLong(counter -> counter.getValue().asLong())
                .sum();
    }
}

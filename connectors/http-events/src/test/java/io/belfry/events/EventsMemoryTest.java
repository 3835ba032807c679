package io.belfry.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.belfry.api.Event;
import io.belfry.api.JsonNotification;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.MemoryView;
import io.belfry.model.internal.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests and streams draw on the member's memory budget. */
class EventsMemoryTest extends EventsFixture {
    private static final int BUDGET = 2 << 20;

    /** Some 40 KB of text, and 1.3 MB once it is read. */
    private static final String HEAVY =
            "{\"event_type\":\"t\",\"payload\":{\"ports\":[" + "{\"p\":1},".repeat(5000) + "{}]}}";

    @AfterEach
    void allIsGivenBack() throws IOException {
        for (Connection connection : connections) {
            connection.close();
        }
        await().until(() -> memory().used() == 0);
    }

    @Test
    void aBodyOnItsWayIsDrawnAndOneThatFindsNoRoomIsRefused() throws IOException {
        cluster.node(1).set("memory.max.bytes", BUDGET);
        List<Event<JsonNotification>> heard = listen();

        beginPost(1 << 20);

        assertThat(holders()).containsExactly(Map.entry("events that are being posted", 1L << 20));
        assertThat(connect("POST", EVENTS, "Content-Length: " + (1 << 20), "Expect: 100-continue")
                        .status())
                .isEqualTo(503);
        assertThat(post("?guarantee=at-least-once", numbered(1)).status()).isEqualTo(200);
        assertThat(heard).hasSize(1);
    }

    @ParameterizedTest(name = "in an envelope: {0}")
    @ValueSource(booleans = {false, true})
    void aBodyCountsByWhatItsEventsTakeOnceTheyAreRead(boolean enveloped) throws IOException {
        cluster.node(1).set("memory.max.bytes", BUDGET);
        List<Event<JsonNotification>> heard = listen();
        String body =
                numbered(1) + (enveloped ? Json.write(Map.of("oslo.version", "2.0", "oslo.message", HEAVY)) : HEAVY);
        Connection other = beginPost(1 << 20);

        Answer refused = post("?guarantee=at-least-once", body);

        assertThat(refused.status()).isEqualTo(503);
        assertThat(refused.error()).contains("memory budget");
        assertThat(count(Counter.PUBLISHED)).isZero();

        other.close();
        await().until(() -> memory().used() == 0);
        assertThat(post("?guarantee=at-least-once", body).status()).isEqualTo(200);
        assertThat(heard).hasSize(2);
    }

    @Test
    void stalledStreamsAreEndedBeforeTheyFillTheBudget() throws IOException {
        cluster.node(1).set("memory.max.bytes", BUDGET);
        for (int n = 0; n < 40; n++) {
            Connection stalled = stream("?type=t" + n);
            assertThat(cluster.node(1)
                            .broker()
                            .offer(JsonNotification.of("t" + n, Map.of("text", "\u0001".repeat(60_000)))))
                    .isTrue();
            await().pollInterval(Duration.ofMillis(2)).until(stalled::hasBytes);
            await().pollInterval(Duration.ofMillis(2)).until(() -> memory().used() < BUDGET * 5 / 8);
        }

        assertThat(holders().get("lines that streams are writing")).isGreaterThan(360_000);
    }

    private MemoryView memory() {
        return cluster.node(1).view().memory();
    }

    private Map<String, Long> holders() {
        return memory().holders().stream().collect(Collectors.toMap(MemoryView.Holder::name, MemoryView.Holder::bytes));
    }
}

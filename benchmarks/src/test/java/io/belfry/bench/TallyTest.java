package io.belfry.bench;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.PortStats;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TallyTest {
    private final CountingListener tally = new CountingListener();

    @ParameterizedTest
    @CsvSource({
        "0 2 1, got event 2 when event 1 was due",
        "0 1 1, got event 1 when event 2 was due",
        "0 1, got 2 events of 3",
        "0 1 2 3, got 4 events of 3"
    })
    void anythingButEachEventOnceAndInOrderFails(String heard, String message) {
        Stream.of(heard.split(" ", -1))
                .map(Long::parseLong)
                .map(NetworkEvent::numbered)
                .forEach(tally::hear);

        assertThatThrownBy(() -> tally.await(3, Duration.ZERO)).hasMessageContaining(message);
    }

    @Test
    void aChangedEventFails() {
        tally.hear(new PortStats(0, "", 0, 0, 0, 0, ""));

        assertThatThrownBy(() -> tally.await(1, Duration.ZERO)).hasMessageContaining("got event 0 changed");
    }
}

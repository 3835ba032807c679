package io.belfry.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.bench.harness.Waiting;
import io.belfry.bench.roles.PacedPublisher;
import java.time.Duration;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class MetronomeTest {
    /** A slow machine can only add to the delays. Timed from each call instead, the median would be near zero. */
    @Test
    void aStallIsChargedToEveryEventThatWasDueMeanwhile() throws Exception {
        PacedPublisher metronome = new PacedPublisher();

        Histogram delays = metronome.time(
                event -> {
                    Waiting.pass(Duration.ofMillis(event.sequence() == 0 ? 100 : 0));
                    metronome.listener().hear(event);
                },
                100,
                Duration.ofMillis(1));

        assertThat(delays.getTotalCount()).isEqualTo(100);
        assertThat(Duration.ofNanos(delays.getValueAtPercentile(50))).isGreaterThan(Duration.ofMillis(49));
    }
}

package io.belfry.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EventsSettingsTest {
    @Test
    void valuesComeAsTextOrNumbersBesideTheContainersOwnKeys() {
        assertThat(EventsSettings.parse(
                        Map.of("streams.max", " 10 ", "posts.max", 3L, "service.pid", EventsSettings.PID)))
                .isEqualTo(
                        new EventsSettings(10, Duration.ofSeconds(5), 3, 4_194_304, Duration.ofSeconds(30), 64 << 20));
    }

    @Test
    void oneMessageNamesEveryFault() {
        assertThatThrownBy(() ->
                        EventsSettings.parse(Map.of("streams.max", "0", "body.max.bytes", "4M", "stream.max", "9")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(
                        "streams.max is \"0\"", "body.max.bytes is \"4M\"", "no setting \"stream.max\"");
    }
}

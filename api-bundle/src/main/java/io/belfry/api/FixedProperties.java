package io.belfry.api;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What {@link MessageProperties.Builder} makes. */
record FixedProperties(
        Priority priority,
        Guarantee guarantee,
        Optional<Duration> deadline,
        Optional<String> publisherId,
        Map<String, @Nullable Object> context,
        Map<String, @Nullable Object> metadata)
        implements MessageProperties {
    static final MessageProperties DEFAULTS = MessageProperties.builder().build();
}

package io.belfry.events;

import io.belfry.model.internal.SettingsReader;
import java.time.Duration;
import java.util.Map;

/** The settings of the routes, all checked. */
public record EventsSettings(
        int maxStreams, Duration heartbeat, int maxPosts, int maxBodyBytes, Duration bodyDeadline, int maxStreamBytes) {
    public static final String PID = "io.belfry.http.events";

    private static final int BODIES_HELD = 4;
    private static final int HOUR_MILLIS = 3_600_000;
    /**
     * Reads Config Admin's properties.
     *
     * @throws IllegalArgumentException naming every wrong setting
     */
    public static EventsSettings parse(Map<String, ?> properties) {
        SettingsReader in = new SettingsReader(properties);
        EventsSettings settings = new EventsSettings(
                in.number("streams.max", 256, 1, 2048),
                Duration.ofMillis(in.number("heartbeat.millis", 5000, 1, HOUR_MILLIS)),
                in.number("posts.max", 64, 1, 1024),
                in.number("body.max.bytes", 4 << 20, 1, 256 << 20),
                Duration.ofMillis(in.number("body.deadline.millis", 30_000, 1, HOUR_MILLIS)),
                in.number("streams.max.bytes", 64 << 20, 1, Integer.MAX_VALUE));
        in.finish();
        return settings;
    }

    /** What all bodies in flight may take together. */
    long maxHeldBytes() {
        return (long) BODIES_HELD * maxBodyBytes;
    }
}

package io.belfry.events;

import io.belfry.model.internal.SettingsFile;
import io.belfry.model.internal.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The settings of the routes, all checked. */
public record EventsSettings(
        int maxStreams, Duration heartbeat, int maxPosts, int maxBodyBytes, Duration bodyDeadline, int maxStreamBytes) {
    public static final String PID = "io.belfry.http.events";

    private static final int BODIES_HELD = 4;
    private static final int HOUR_MILLIS = 3_600_000;
    /** What Config Admin, File Install, Karaf and Declarative Services add of their own. */
    private static final Pattern CONTAINER_KEY =
            Pattern.compile("(service|component|felix|osgi|org\\.apache\\.karaf|:).*");

    /**
     * Reads Config Admin's properties.
     *
     * @throws IllegalArgumentException naming every wrong setting
     */
    public static EventsSettings parse(Map<String, ?> properties) {
        SettingsFile.checkEncoding(properties.keySet());
        Map<String, Object> unread = new TreeMap<>(properties);
        List<String> faults = new ArrayList<>();
        EventsSettings settings = new EventsSettings(
                take(unread, faults, "streams.max", 256, 2048),
                Duration.ofMillis(take(unread, faults, "heartbeat.millis", 5000, HOUR_MILLIS)),
                take(unread, faults, "posts.max", 64, 1024),
                take(unread, faults, "body.max.bytes", 4 << 20, 256 << 20),
                Duration.ofMillis(take(unread, faults, "body.deadline.millis", 30_000, HOUR_MILLIS)),
                take(unread, faults, "streams.max.bytes", 64 << 20, Integer.MAX_VALUE));
        unread.keySet().stream()
                .filter(key -> !CONTAINER_KEY.matcher(key).matches())
                .forEach(key -> faults.add("There is no setting \"" + key + "\"; config:meta " + PID + " lists them."));
        if (!faults.isEmpty()) {
            throw new IllegalArgumentException(String.join(" ", faults));
        }
        return settings;
    }

    /** What all bodies in flight may take together. */
    long maxHeldBytes() {
        return (long) BODIES_HELD * maxBodyBytes;
    }

    private static int take(Map<String, Object> unread, List<String> faults, String key, int fallback, int max) {
        Object value = unread.remove(key);
        try {
            return value == null
                    ? fallback
                    : Words.positive(key, value.toString().strip(), max);
        } catch (IllegalArgumentException e) {
            faults.add(String.valueOf(e.getMessage()));
            return fallback;
        }
    }
}

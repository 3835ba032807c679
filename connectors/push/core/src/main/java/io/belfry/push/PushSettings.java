package io.belfry.push;

import io.belfry.model.internal.SettingsReader;
import io.belfry.push.endpoint.AllowList;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * What an operator sets for all pushed topics.
 *
 * @param timeout how long an endpoint may take to connect, read what is sent, and confirm it
 */
public record PushSettings(AllowList allowed, Duration timeout) {
    public static final String PID = "io.belfry.push";
    public static final int DEFAULT_TIMEOUT_MILLIS = 30_000;

    /**
     * Checks them whole.
     *
     * @throws IllegalArgumentException naming every fault
     */
    public static PushSettings parse(Map<String, ?> properties) {
        Map<String, ?> own = new HashMap<>(properties);
        // With these, Declarative Services lets an operator choose among the pushers.
        own.keySet().removeIf(key -> key.endsWith(".target"));
        SettingsReader in = new SettingsReader(own);
        PushSettings settings = new PushSettings(
                in.readUnquoted("allowed.endpoints", AllowList.parse(""), AllowList::parse),
                Duration.ofMillis(in.number("reply.timeout.millis", DEFAULT_TIMEOUT_MILLIS, 100, 3_600_000)));
        in.finish();
        return settings;
    }
}

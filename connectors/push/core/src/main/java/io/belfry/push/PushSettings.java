package io.belfry.push;

import io.belfry.model.internal.SettingsFile;
import io.belfry.push.endpoint.AllowList;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What an operator sets for all pushed topics.
 *
 * @param timeout how long an endpoint may take to connect, read what is sent, and confirm it
 */
public record PushSettings(AllowList allowed, Duration timeout) {
    public static final String PID = "io.belfry.push";
    public static final int DEFAULT_TIMEOUT_MILLIS = 30_000;

    private static final Pattern OF_THE_CONTAINER =
            Pattern.compile("(service|component|felix|osgi|org\\.apache\\.karaf)\\..*|.*\\.target");

    /**
     * Checks them whole.
     *
     * @throws IllegalArgumentException naming every fault
     */
    public static PushSettings parse(Map<String, ?> properties) {
        SettingsFile.checkEncoding(properties.keySet());
        AllowList allowed = AllowList.parse("");
        long millis = DEFAULT_TIMEOUT_MILLIS;
        List<String> faults = new ArrayList<>();
        for (Map.Entry<String, ?> property : new TreeMap<>(properties).entrySet()) {
            String key = property.getKey();
            try {
                switch (key) {
                    case "allowed.endpoints" -> allowed = AllowList.parse(text(property.getValue()));
                    case "reply.timeout.millis" ->
                        millis = Retries.number(key, text(property.getValue()), 100, 3_600_000);
                    default -> {
                        if (!OF_THE_CONTAINER.matcher(key).matches()) {
                            faults.add("There is no setting " + key + ".");
                        }
                    }
                }
            } catch (IllegalArgumentException e) {
                faults.add(e.getMessage());
            }
        }
        if (!faults.isEmpty()) {
            throw new IllegalArgumentException(String.join(" ", faults));
        }
        return new PushSettings(allowed, Duration.ofMillis(millis));
    }

    /** Config Admin may hand a list over as an array or a collection. */
    private static String text(Object value) {
        Object listed = value instanceof Object[] array ? Arrays.asList(array) : value;
        return listed instanceof Collection<?> values
                ? values.stream().map(String::valueOf).collect(Collectors.joining(","))
                : listed.toString().strip();
    }
}

package io.belfry.itests.probe;

import io.belfry.api.EventType;
import io.belfry.api.Notification;

/** An event of about 200 bytes. */
@EventType("probe:numbered")
public record Numbered(int number, String key, String padding) implements Notification {
    private static final int KEYS = 100;
    private static final String PADDING = "x".repeat(160);

    static Numbered of(int number) {
        return new Numbered(number, "key-" + number % KEYS, PADDING);
    }
}

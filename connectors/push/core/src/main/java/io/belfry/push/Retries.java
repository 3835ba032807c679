package io.belfry.push;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** How long and how often a topic's records are tried. A zero limit means no limit, and a zero sleep means exponential backoff. */
record Retries(Duration timeToLive, long maxRetries, Duration sleep) {
    private static final Set<String> NAMES = Set.of("time_to_live", "max_retries", "retry_sleep_duration");
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    static Retries of(Map<String, String> attributes) {
        return new Retries(
                Duration.ofSeconds(number(attributes, "time_to_live")),
                number(attributes, "max_retries"),
                Duration.ofSeconds(number(attributes, "retry_sleep_duration")));
    }

    /** The attributes that are not about retries. */
    static Map<String, String> others(Map<String, String> attributes) {
        Map<String, String> others = new HashMap<>(attributes);
        others.keySet().removeAll(NAMES);
        return others;
    }

    private static long number(Map<String, String> attributes, String name) {
        String text = attributes.getOrDefault(name, "0");
        long value = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(name + " must be a whole number from 0 to " + Integer.MAX_VALUE + ".");
        }
        return value;
    }

    boolean expires() {
        return !timeToLive.isZero();
    }

    boolean outlived(Duration age) {
        return expires() && age.compareTo(timeToLive) >= 0;
    }

    boolean exhausted(long failures) {
        return maxRetries > 0 && failures > maxRetries;
    }

    /** The fixed sleep, or else a backoff less up to a quarter at random, so that an endpoint's topics do not all retry together. */
    Duration pauseAfter(long failures) {
        if (!sleep.isZero()) {
            return sleep;
        }
        long nanos = Math.min(FIRST_PAUSE.toNanos() << Math.min(failures - 1, 10), LONGEST_PAUSE.toNanos());
        return Duration.ofNanos(nanos - ThreadLocalRandom.current().nextLong(nanos / 4));
    }
}

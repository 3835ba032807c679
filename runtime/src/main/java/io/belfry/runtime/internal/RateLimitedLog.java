package io.belfry.runtime.internal;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a trouble once a minute per subject, however often it recurs; the counters say how often. Safe for any thread. */
public final class RateLimitedLog {
    private static final Logger LOG = LoggerFactory.getLogger("io.belfry");
    private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int MAX_SUBJECTS = 256;
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u2028\\u2029]");

    private final Platform platform;
    private final Map<String, Long> lastLogged = new HashMap<>();

    public RateLimitedLog(Platform platform) {
        this.platform = platform;
    }

    public void warn(String subject, String message) {
        warn(subject, message, null);
    }

    public void warn(String subject, String message, @Nullable Throwable cause) {
        if (isDue(subject)) {
            LOG.warn("{}", oneLine(message), DetachedException.of(cause));
        }
    }

    /** Keeps users' text from forging lines in a log. */
    public static String oneLine(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }

    private synchronized boolean isDue(String subject) {
        long now = platform.nanoTime();
        Long last = lastLogged.get(subject);
        if (last != null && now - last < QUIET_NANOS) {
            return false;
        }
        lastLogged.values().removeIf(time -> now - time >= QUIET_NANOS);
        if (lastLogged.size() >= MAX_SUBJECTS) {
            return false;
        }
        lastLogged.put(subject, now);
        return true;
    }
}

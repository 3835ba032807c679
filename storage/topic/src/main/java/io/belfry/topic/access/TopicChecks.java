package io.belfry.topic.access;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.model.internal.Json;
import java.time.Duration;

/** The rules for names and numbers in calls. Each throws a {@link QueueException}. */
public final class TopicChecks {
    static final int MAX_ENTRIES = 1000;
    public static final Duration MAX_VISIBILITY = Duration.ofHours(12);
    public static final Duration MAX_WAIT = Duration.ofSeconds(20);

    private static final int MAX_TOPIC_LENGTH = 80;
    private static final int MAX_SHOWN = 100;

    /** SQS and SNS clients send keys only to a name that ends so. */
    private static final String FIFO = ".fifo";

    private TopicChecks() {}

    public static String topic(String name) {
        return name("topic", name);
    }

    public static String consumer(String name) {
        return name("consumer", name);
    }

    public static String shard(String name) {
        return name("shard", name);
    }

    public static boolean isFifo(String name) {
        return name.endsWith(FIFO);
    }

    private static String name(String kind, String name) {
        int end = name.length() - (!kind.equals("shard") && isFifo(name) ? FIFO.length() : 0);
        boolean fits = end > 0 && name.length() <= MAX_TOPIC_LENGTH;
        for (int i = 0; fits && i < end; i++) {
            char c = name.charAt(i);
            fits = c < 128 && (Character.isLetterOrDigit(c) || c == '-' || c == '_');
        }
        if (!fits) {
            throw invalid(shown(name) + " is not a " + kind + "'s name, which has 1 to " + MAX_TOPIC_LENGTH
                    + " letters, digits, - and _.");
        }
        return name;
    }

    public static int count(String what, int count) {
        if (count < 1 || count > MAX_ENTRIES) {
            throw invalid("A call takes 1 to " + MAX_ENTRIES + " " + what + ", not " + count + ".");
        }
        return count;
    }

    public static long millis(String what, Duration time, Duration max) {
        if (time.isNegative() || time.compareTo(max) > 0) {
            throw invalid(what + " must be from 0 to " + max.toSeconds() + " seconds, not " + time.toSeconds() + ".");
        }
        return time.plusNanos(999_999).toMillis();
    }

    /** A user's text in a message: quoted, on one line, and short. */
    public static String shown(String text) {
        return Json.write(text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text);
    }

    public static QueueException invalid(String message) {
        return new QueueException(Reason.INVALID, message);
    }
}

package io.belfry.mdsal;

import org.jspecify.annotations.Nullable;

/** Why one event did not cross. Its summary quotes no value of the payload, so a viewer may read it. */
final class Mishap extends RuntimeException {
    private static final int MAX_LENGTH = 600;

    private final Tally tally;
    private final String summary;

    Mishap(Tally tally, String summary) {
        this(tally, summary, null);
    }

    Mishap(Tally tally, String summary, @Nullable Throwable cause) {
        super(line(summary) + (cause == null ? "." : ": " + line(describe(cause))), null, false, false);
        this.tally = tally;
        this.summary = line(summary) + ".";
    }

    Tally tally() {
        return tally;
    }

    String summary() {
        return summary;
    }

    private static String describe(Throwable cause) {
        return cause.getMessage() == null ? cause.toString() : cause.getMessage();
    }

    /** Names and values come from anybody's event, and go to logs and terminals. */
    private static String line(String text) {
        return Report.inert(text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text);
    }
}

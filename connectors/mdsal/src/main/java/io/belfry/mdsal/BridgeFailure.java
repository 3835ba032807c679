package io.belfry.mdsal;

/**
 * Why one event did not cross. It goes to the log, which a viewer may read, so it quotes no value of the payload, and
 * has no cause, whose message might.
 */
final class BridgeFailure extends RuntimeException {
    private static final int MAX_LENGTH = 600;

    private final BridgeCounter tally;
    private final String summary;

    BridgeFailure(BridgeCounter tally, String summary) {
        super(null, null, false, false);
        this.tally = tally;
        this.summary = line(summary) + ".";
    }

    BridgeCounter tally() {
        return tally;
    }

    @Override
    public String getMessage() {
        return summary;
    }

    /** Shortens and escapes the text, since its names come from untrusted events and go to logs and terminals. */
    private static String line(String text) {
        return BridgeReport.inert(text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text);
    }
}

package io.belfry.testkit.internal.history;

/**
 * A fact, with when it was recorded and by which client.
 *
 * @param at on one scale for the whole history: nanoseconds of the machine's monotonic clock, or of a simulation's
 * @param client a host's name, a dot, and what tells that host's clients apart; or {@link #CONDUCTOR}
 * @param <F> the kind of fact
 */
public record HistoryLine<F extends Fact>(long at, String client, F fact) {
    /** The client name of the test's coordinator, which runs on no node and injects the faults. */
    public static final String CONDUCTOR = "conductor";

    public String host() {
        int dot = client.indexOf('.');
        return dot < 0 ? client : client.substring(0, dot);
    }
}

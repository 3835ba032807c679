package io.belfry.testkit.internal.check;

import io.belfry.testkit.internal.history.History;
import java.time.Duration;

/**
 * What a history of notifications does not say itself.
 *
 * @param hadOutage whether a member may have been cut off, frozen or stopped. Lost frames do not count
 * @param hadExpiry whether a member may have given up on another that was still running
 * @param hadOtherListeners whether the brokers also delivered to listeners that note no signals
 * @param calmFrom from here on nothing failed and no subscription changed
 */
public record RunConditions(
        boolean hadOutage, boolean hadExpiry, boolean hadOtherListeners, long calmFrom, Duration absenceLimit) {
    /** The absence limit that real nodes run with at least. A cold node among five on two cores needs up to 9 s to meet the others. */
    public static final Duration REAL_ABSENCE_LIMIT = Duration.ofSeconds(10);

    /** On a busy machine any member can fall silent at any time. */
    static final RunConditions REAL = new RunConditions(true, false, true, History.NEVER, REAL_ABSENCE_LIMIT);
}

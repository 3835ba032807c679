package io.belfry.testkit.internal.check;

import java.util.ArrayList;
import java.util.List;

/** What the checkers have found so far. */
final class Findings {
    private final List<String> broken = new ArrayList<>();
    private final List<String> unsettled = new ArrayList<>();
    private long lost;
    private long repeated;

    /** Records a violation that no later fact can undo. */
    void broken(String sentence) {
        broken.add(sentence);
    }

    /** Something that was acknowledged is gone. */
    void lost(String sentence) {
        lost++;
        broken(sentence);
    }

    /** Records a mismatch that is a violation only if it remains once the cluster is idle. */
    void unsettled(String sentence) {
        unsettled.add(sentence);
    }

    void balance(String what, long one, long other) {
        if (one != other) {
            unsettled("Unbalanced: " + what + ": " + one + " and " + other);
        }
    }

    /** Counts a delivery after the first, which at least once allows. */
    void repeated() {
        repeated++;
    }

    HistoryVerdict verdict() {
        return new HistoryVerdict(List.copyOf(broken), List.copyOf(unsettled), lost, repeated);
    }
}

package io.belfry.log.proposal;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How far this replica has applied the log, and the barriers that wait for more. Safe for any thread. */
public final class AppliedIndex {
    private final NavigableMap<Long, List<Proposal>> waiting = new TreeMap<>();
    private final Runnable onCaughtUp;
    private volatile long applied = -1;
    private volatile boolean caughtUp;
    private @Nullable String closedBy;

    public AppliedIndex(Runnable onCaughtUp) {
        this.onCaughtUp = onCaughtUp;
    }

    /** The index of the last entry that it has applied, or -1. */
    public long get() {
        return applied;
    }

    /** Whether a barrier has been passed since the replica was loaded. */
    public boolean isCaughtUp() {
        return caughtUp;
    }

    public synchronized void advance(long index) {
        applied = index;
        while (!waiting.isEmpty() && waiting.firstKey() <= index) {
            if (!caughtUp) {
                caughtUp = true;
                onCaughtUp.run();
            }
            waiting.pollFirstEntry().getValue().forEach(Proposal::succeed);
        }
    }

    synchronized void await(long index, List<Proposal> barriers) {
        waiting.computeIfAbsent(index, unused -> new ArrayList<>()).addAll(barriers);
        advance(applied);
        if (closedBy != null) {
            close(closedBy);
        }
    }

    /** Fails the barriers that wait, and those that come later. */
    synchronized void close(String why) {
        closedBy = why;
        fail(barrier -> true, why);
    }

    /** Fails the waiting barriers that match {@code due}. */
    synchronized void fail(Predicate<Proposal> due, String why) {
        waiting.values().forEach(barriers -> barriers.stream().filter(due).forEach(barrier -> barrier.fail(why)));
        waiting.values().removeIf(barriers -> barriers.stream().allMatch(Proposal::hasEnded));
    }

    public synchronized void reset() {
        applied = -1;
        caughtUp = false;
    }
}

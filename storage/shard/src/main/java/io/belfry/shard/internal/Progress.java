package io.belfry.shard.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** How far this replica has applied the log, and the barriers that wait for more. Safe for any thread. */
final class Progress {
    private final NavigableMap<Long, List<Request>> waiting = new TreeMap<>();
    private long applied = -1;
    private volatile boolean caughtUp;

    synchronized long applied() {
        return applied;
    }

    /** Whether a barrier has been passed since the replica was loaded. */
    boolean isCaughtUp() {
        return caughtUp;
    }

    synchronized void applied(long index) {
        applied = index;
        while (!waiting.isEmpty() && waiting.firstKey() <= index) {
            caughtUp = true;
            waiting.pollFirstEntry().getValue().forEach(Request::succeed);
        }
    }

    synchronized void await(long index, List<Request> barriers) {
        waiting.computeIfAbsent(index, unused -> new ArrayList<>()).addAll(barriers);
        applied(applied);
    }

    /** Fails the barriers that the test picks. */
    synchronized void fail(Predicate<Request> due, String why) {
        waiting.values().forEach(barriers -> barriers.stream().filter(due).forEach(barrier -> barrier.fail(why)));
        waiting.values().removeIf(barriers -> barriers.stream().allMatch(Request::hasEnded));
    }

    synchronized void reset() {
        applied = -1;
        caughtUp = false;
    }
}

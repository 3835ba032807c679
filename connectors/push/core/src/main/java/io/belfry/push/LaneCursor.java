package io.belfry.push;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How far a lane has been read. A key whose record has failed rests while the lane goes on, and is then read again from there. For one thread at a time. */
final class LaneCursor {
    /** With so many keys resting the endpoint itself is likely to be down, and the lane waits. */
    private static final int RESTING = 8;

    /** A key's record that has failed so often. */
    record Rest(long key, long position, long failures, long until) {}

    private final Map<Long, Rest> resting = new HashMap<>();

    /** Up to here every entry is delivered, given up, or of a key that rests. */
    private long done;

    /** Where it was before a key woke, until something is sent. */
    private long beforeWaking;

    long done() {
        return done;
    }

    Set<Long> restingKeys() {
        return Set.copyOf(resting.keySet());
    }

    boolean hasResting() {
        return !resting.isEmpty();
    }

    boolean mayGoOn() {
        return resting.size() < RESTING;
    }

    /** There is nothing to send up to here. */
    void skipTo(long position) {
        beforeWaking = position > done ? 0 : beforeWaking;
        done = Math.max(done, position);
    }

    void rest(Rest rest) {
        resting.put(rest.key(), rest);
        // A key that fails again at once spares the lane a search through all of its entries.
        done = Math.max(done, rest.position() == done + 1 ? beforeWaking : 0);
        beforeWaking = 0;
    }

    Optional<Rest> due(long now) {
        return resting.isEmpty()
                ? Optional.empty()
                : resting.values().stream()
                        .filter(rest -> now - rest.until() >= 0)
                        .min(Comparator.comparingLong(rest -> rest.until() - now));
    }

    /** The log must have deleted all that was delivered, or that would be read again too. */
    void wake(Rest rest) {
        resting.remove(rest.key());
        beforeWaking = done;
        done = Math.min(done, rest.position() - 1);
    }
}

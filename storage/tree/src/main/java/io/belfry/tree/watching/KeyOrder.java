package io.belfry.tree.watching;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;

/**
 * Lets one reference of each key be under way at a time, so that one which must be sent again is not overtaken. For
 * the thread of the {@link BacklogDispatcher}.
 */
final class KeyOrder {
    private static final int MAX_WAITING = 16_384;

    private static final class Line {
        final Queue<ChangeReference> behind = new ArrayDeque<>(0);

        /** Since when the key has had a reference under way, and none confirmed. */
        long since;

        Line(long since) {
            this.since = since;
        }
    }

    private final Map<Object, Line> lines = new HashMap<>();
    private int waiting;

    boolean isFull() {
        return waiting + lines.size() >= MAX_WAITING;
    }

    /** Returns whether a reference may go now. If not, it is kept for its turn. */
    boolean admit(ChangeReference reference, long now) {
        Line line = reference.key() == null ? null : lines.putIfAbsent(reference.key(), new Line(now));
        if (line != null) {
            line.behind.add(reference);
            waiting++;
        }
        return line == null;
    }

    /** Ends a reference's turn, and returns the next of its key. With {@code byOwner}, the key has not been waiting. */
    Optional<ChangeReference> finish(ChangeReference reference, boolean byOwner, long now) {
        Line line = lines.get(reference.key());
        if (line == null || line.behind.isEmpty()) {
            lines.remove(reference.key());
            return Optional.empty();
        }
        line.since = byOwner ? now : line.since;
        waiting--;
        return Optional.of(line.behind.remove());
    }

    long waitedNanos(ChangeReference reference, long now) {
        Line line = lines.get(reference.key());
        return line == null ? 0 : now - line.since;
    }
}

package io.belfry.tree.watching;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Notification;
import io.belfry.impl.internal.ChangeRouter;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.RetainedSize;
import io.belfry.tree.change.WatchScope;
import io.belfry.tree.node.TreeNode;
import io.belfry.tree.state.Trees;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The events of one instance that follows its own replica: each starts from where the last ended. While it is silent it
 * keeps only the watched part of the tree that it last saw. Safe for any thread.
 */
final class ChangeFeed {
    /** An event's place in the listener's queue. The event can be taken out of it again. */
    static final class Queued implements Notification {
        private volatile @Nullable ChangeEvent event;

        /** Its own, and that of the changes out of scope that have followed it. */
        private long weight;

        private Queued(ChangeEvent event) {
            this.event = event;
            this.weight = event.weight();
        }

        ChangeEvent event() {
            ChangeEvent kept = event;
            if (kept == null) {
                throw new ChangeRouter.Declined();
            }
            return kept;
        }
    }

    private final WatchScope interest;
    private final ChangeRouter.Seat seat;
    private final Runnable onRoom;
    private final Deque<Queued> queue = new ArrayDeque<>();
    private long weight;
    private boolean live;
    private boolean overflowed;

    /** Null while it is live, and when its next event is an initial one. */
    private @Nullable TreeNode lastSeen;

    /** The events that wait while the one before them is worked out, which may take long and is done without a lock. */
    private @Nullable List<Queued> heldBack;

    /** Makes one that calls {@code onRoom} when it can go on after its queue was full. */
    ChangeFeed(WatchScope interest, ChangeRouter.Seat seat, Runnable onRoom) {
        this.interest = interest;
        this.seat = seat;
        this.onRoom = onRoom;
    }

    synchronized void onCommit(WatchScope.Effect effect, Trees before) {
        ChangeEvent event = effect.event();
        if (!live) {
            return;
        }
        if (weight >= seat.maxBytes() || (event != null && queue.size() >= seat.capacity())) {
            overflowed = true;
            pause(before);
            onRoom.run();
        } else if (event != null) {
            send(event);
        } else if (!queue.isEmpty()) {
            queue.getLast().weight += effect.weight();
            weight += effect.weight();
        }
    }

    synchronized void pause(Trees present) {
        if (live) {
            live = false;
            lastSeen = interest.partOf(present.root(interest.store()));
        }
    }

    /** Resumes delivery. If it returns a task, the caller must run it and pass the result to {@link #caughtUp}. */
    synchronized @Nullable Supplier<Optional<ChangeEvent>> resume(Trees present) {
        if (live || (overflowed && !hasRoom())) {
            return null;
        }
        TreeNode from = lastSeen;
        TreeNode root = present.root(interest.store());
        live = true;
        overflowed = false;
        lastSeen = null;
        heldBack = new ArrayList<>(0);
        return () -> Optional.ofNullable(
                from == null
                        ? interest.initial(root, present.revision())
                        : interest.merged(from, root, present.revision()));
    }

    synchronized void caughtUp(Optional<ChangeEvent> event) {
        List<Queued> later = requireNonNull(heldBack);
        heldBack = null;
        event.ifPresent(this::send);
        later.forEach(this::deliver);
    }

    /** What {@link #forget} would free of the heap. */
    long retained(RetainedSize size) {
        long outOfScope = 0;
        List<ChangeEvent> events = new ArrayList<>();
        TreeNode tree;
        synchronized (this) {
            for (Queued each : queue) {
                ChangeEvent event = each.event;
                if (event != null) {
                    events.add(event);
                    outOfScope += each.weight - event.weight();
                }
            }
            tree = lastSeen;
        }
        return outOfScope + events.stream().mapToLong(size::ofQueued).sum() + size.of(interest.store(), tree);
    }

    /** Lets go of every old tree. Once its queue is empty, it goes on with an initial event. */
    synchronized void forget() {
        if (heldBack == null) {
            queue.forEach(each -> each.event = null);
            live = false;
            overflowed = true;
            lastSeen = null;
            onRoom.run();
        }
    }

    private boolean hasRoom() {
        return queue.isEmpty()
                || (lastSeen != null && queue.size() <= seat.capacity() / 2 && weight <= seat.maxBytes() / 2);
    }

    private void send(ChangeEvent event) {
        Queued queued = new Queued(event);
        queue.add(queued);
        weight += queued.weight;
        if (heldBack == null) {
            deliver(queued);
        } else {
            heldBack.add(queued);
        }
    }

    private void deliver(Queued queued) {
        seat.deliver(queued, () -> onDone(queued));
    }

    private synchronized void onDone(Queued queued) {
        queue.remove(queued);
        weight -= queued.weight;
        if (overflowed && hasRoom()) {
            onRoom.run();
        }
    }
}

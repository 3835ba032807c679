package io.belfry.tree.watching;

import static java.util.Objects.requireNonNull;

import io.belfry.impl.internal.Router;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.Interest;
import io.belfry.tree.node.Node;
import io.belfry.tree.state.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The events of one instance that follows its own replica: each starts from where the last ended. While it is silent it
 * keeps only the tree that it last saw. Its owner locks it.
 */
final class Chain {
    private final Interest interest;
    private final Router.Seat seat;
    private final Runnable onRoom;
    private final AtomicInteger queued = new AtomicInteger();
    private boolean live;

    /** Null while it is live, and before its initial event. */
    private @Nullable Node lastSeen;

    /** The events that wait while the one before them is worked out, which may take long and is done without the lock. */
    private @Nullable List<ChangeEvent> heldBack;

    private volatile boolean overflowed;

    /** Makes one that calls {@code onRoom} when it can go on after its queue was full. */
    Chain(Interest interest, Router.Seat seat, Runnable onRoom) {
        this.interest = interest;
        this.seat = seat;
        this.onRoom = onRoom;
    }

    void onEvent(ChangeEvent event, Trees before) {
        if (live && queued.get() >= seat.capacity()) {
            overflowed = true;
            pause(before);
            onRoom.run();
        } else if (live) {
            send(event);
        }
    }

    void pause(Trees present) {
        if (live) {
            live = false;
            lastSeen = present.root(interest.store());
        }
    }

    /** Goes live. What it returns, if anything, must be run, and {@link #caughtUp} be given the result. */
    @Nullable
    Supplier<Optional<ChangeEvent>> resume(Trees present) {
        if (live || (overflowed && queued.get() > seat.capacity() / 2)) {
            return null;
        }
        Node from = lastSeen;
        Node root = present.root(interest.store());
        live = true;
        overflowed = false;
        lastSeen = null;
        heldBack = new ArrayList<>(0);
        return () -> Optional.ofNullable(
                from == null
                        ? interest.initial(root, present.revision())
                        : interest.merged(from, root, present.revision()));
    }

    void caughtUp(Optional<ChangeEvent> event) {
        List<ChangeEvent> later = requireNonNull(heldBack);
        heldBack = null;
        event.ifPresent(this::send);
        later.forEach(this::deliver);
    }

    private void send(ChangeEvent event) {
        queued.incrementAndGet();
        if (heldBack == null) {
            deliver(event);
        } else {
            heldBack.add(event);
        }
    }

    private void deliver(ChangeEvent event) {
        seat.deliver(event, () -> {
            if (queued.decrementAndGet() <= seat.capacity() / 2 && overflowed) {
                onRoom.run();
            }
        });
    }
}

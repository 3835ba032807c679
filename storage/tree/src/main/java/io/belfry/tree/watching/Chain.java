package io.belfry.tree.watching;

import io.belfry.impl.internal.Router;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.Interest;
import io.belfry.tree.node.Node;
import io.belfry.tree.state.Trees;
import java.util.concurrent.atomic.AtomicInteger;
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

    void resume(Trees present) {
        if (live || (overflowed && queued.get() > seat.capacity() / 2)) {
            return;
        }
        Node root = present.root(interest.store());
        ChangeEvent event = lastSeen == null
                ? interest.initial(root, present.revision())
                : interest.merged(lastSeen, root, present.revision());
        live = true;
        overflowed = false;
        lastSeen = null;
        if (event != null) {
            send(event);
        }
    }

    private void send(ChangeEvent event) {
        queued.incrementAndGet();
        seat.deliver(event, () -> {
            if (queued.decrementAndGet() <= seat.capacity() / 2 && overflowed) {
                onRoom.run();
            }
        });
    }
}

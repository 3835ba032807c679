package io.belfry.tree.watching;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.DataPath;
import io.belfry.impl.internal.ChangeRouter;
import io.belfry.runtime.internal.Platform;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.WatchScope;
import io.belfry.tree.state.Backlog;
import io.belfry.tree.state.TreeMachine;
import io.belfry.tree.state.WatchGroup;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Finds the event that a reference stands for, in this member's replica. Safe for any thread. */
final class ChangeResolver {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final TreeMachine machine;
    private final Platform platform;
    private final Queue<Thread> waiters = new ConcurrentLinkedQueue<>();

    /** After one wait times out, missing events are declined at once until this time, so that queued references do not each wait. */
    private volatile long impatientUntil;

    ChangeResolver(TreeMachine machine, Platform platform) {
        this.machine = machine;
        this.platform = platform;
        this.impatientUntil = platform.nanoTime();
    }

    void onBacklogs() {
        waiters.forEach(LockSupport::unpark);
    }

    /** Waits a moment for this replica to follow the leader, and declines if it does not or is already past the event. */
    ChangeEvent resolve(ChangeReference reference, WatchScope scope) {
        WatchGroup group = new WatchGroup(reference.group(), scope);
        long end = platform.nanoTime() + PATIENCE_NANOS;
        waiters.add(Thread.currentThread());
        try {
            while (true) {
                Backlog backlog = machine.backlogs().of(group);
                ChangeEvent event = backlog == null ? null : backlog.at(reference.revision());
                DataPath node = reference.node();
                if (event != null) {
                    return node == null ? event : requireNonNull(event.about(node));
                }
                long now = platform.nanoTime();
                if (now - end >= 0) {
                    impatientUntil = now + PATIENCE_NANOS;
                }
                if ((backlog != null
                                && (backlog.confirmed() >= reference.revision()
                                        || backlog.state() == Backlog.State.SHED))
                        || now - impatientUntil < 0
                        || Thread.currentThread().isInterrupted()) {
                    throw new ChangeRouter.Declined();
                }
                platform.park(end - now);
            }
        } finally {
            waiters.remove(Thread.currentThread());
        }
    }
}

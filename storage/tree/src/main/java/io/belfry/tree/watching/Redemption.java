package io.belfry.tree.watching;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.DataPath;
import io.belfry.impl.internal.Router;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.Interest;
import io.belfry.tree.state.Backlog;
import io.belfry.tree.state.GroupId;
import io.belfry.tree.state.TreeMachine;
import java.util.concurrent.TimeUnit;

/** Finds the event that a ticket stands for, in this member's replica. Safe for any thread. */
final class Redemption {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final TreeMachine machine;

    /** A replica that is far behind declines at once for a while, and not each queued ticket after a wait of its own. */
    private long impatientUntil = System.nanoTime();

    Redemption(TreeMachine machine) {
        this.machine = machine;
    }

    synchronized void onBacklogs() {
        notifyAll();
    }

    /** Waits a moment for this replica to follow the leader, and declines if it does not or is already past the event. */
    synchronized ChangeEvent redeem(Ticket ticket, Interest interest) {
        GroupId group = new GroupId(ticket.group(), interest);
        long end = System.nanoTime() + PATIENCE_NANOS;
        try {
            while (true) {
                Backlog backlog = machine.backlogs().of(group);
                ChangeEvent event = backlog == null ? null : backlog.at(ticket.revision());
                DataPath node = ticket.node();
                if (event != null) {
                    return node == null ? event : requireNonNull(event.about(node));
                }
                long now = System.nanoTime();
                if ((backlog != null
                                && (backlog.confirmed() >= ticket.revision() || backlog.state() == Backlog.State.SHED))
                        || now - impatientUntil < 0) {
                    throw new Router.Declined();
                }
                if (now - end >= 0) {
                    impatientUntil = now + PATIENCE_NANOS;
                }
                TimeUnit.NANOSECONDS.timedWait(this, end - now);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Router.Declined();
        }
    }
}

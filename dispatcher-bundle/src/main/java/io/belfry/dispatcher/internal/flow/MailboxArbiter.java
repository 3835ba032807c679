package io.belfry.dispatcher.internal.flow;

import io.belfry.api.Priority;
import org.jspecify.annotations.Nullable;

/** Chooses between two mailboxes by the highest priority waiting in each, so that neither starves. For one thread. */
public final class MailboxArbiter {
    private boolean firstWentLast;
    private int passedOver;

    /** Returns whether the first mailbox is served next, and counts the turn. A null priority stands for an empty mailbox. */
    public boolean firstGoes(@Nullable Priority first, @Nullable Priority second) {
        if (first == null || second == null) {
            return first != null;
        }
        if (first == second) {
            firstWentLast = !firstWentLast;
            return firstWentLast;
        }
        passedOver = (passedOver + 1) % PriorityScheduler.SHARE;
        return (first.compareTo(second) < 0) == (passedOver != 0);
    }
}

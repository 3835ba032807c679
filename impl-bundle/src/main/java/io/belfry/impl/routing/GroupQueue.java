package io.belfry.impl.routing;

import io.belfry.dispatcher.internal.flow.Outlet;

/** Where one group's events wait on their publisher's member. Credit and pending bytes bound it. Safe for any thread. */
public interface GroupQueue {
    /** Sends a copy on, now or later, in its order. Never blocks. */
    void offer(HeldCopy copy);

    /** The way in for an at-most-once event that would have gone to this instance. */
    Outlet outletFor(GroupInstance instance);
}

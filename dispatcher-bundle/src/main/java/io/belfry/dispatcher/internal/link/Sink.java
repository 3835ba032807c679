package io.belfry.dispatcher.internal.link;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.CopySource;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.dispatcher.internal.flow.QueuedEvent;

/** A subscription on this member, as links see it. Safe for any thread, and no method blocks. */
public interface Sink {
    /** Queues a copy, or drops and counts it. Either way the origin is settled once. */
    void accept(QueuedEvent queuedEvent, int slots, CopySource origin);

    /** Records copies that were dropped before they got here. Some member's counters already include them. */
    void missed(Counter reason, long count);

    /** A publishing member has set or cleared its slow mark. */
    void markSlow(boolean slow);

    QueueShape shape();

    /** Whether selectors look at its backlog, so that publishers should hear of progress early. */
    boolean isLoadWatched();
}

package io.belfry.dispatcher.internal.link;

import io.belfry.api.Guarantee;
import io.belfry.api.Priority;
import io.belfry.dispatcher.internal.flow.QueuedEvent;
import io.belfry.dispatcher.internal.wire.FrameReader;
import org.jspecify.annotations.Nullable;

/** What links need of the broker. No method blocks or runs application code. */
public interface LinkHandler {
    /** Both ends know each other, and messages can flow. */
    void onEstablished(MemberLink link);

    /** A link has become usable or unusable, or is no longer to be waited for. */
    void onChanged(MemberLink link);

    /** The member has restarted, or has been away for too long. Its subscriptions are gone. */
    void onClosed(MemberLink link);

    /** Handles a message that the other member gave to {@link MemberLink#sendControl}. */
    void onControl(MemberLink link, FrameReader message);

    /** Wraps an event that has arrived, without parsing it. */
    QueuedEvent unload(byte[] bytes, Priority priority, Guarantee guarantee, int size, long deadline);

    /** The subscription behind a channel, or null if it has closed. */
    @Nullable
    Sink sinkOf(long channel);
}

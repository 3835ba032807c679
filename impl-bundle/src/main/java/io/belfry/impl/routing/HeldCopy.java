package io.belfry.impl.routing;

import io.belfry.model.internal.BrokerEvent;
import org.jspecify.annotations.Nullable;

/** An event that waits at its publisher for its group to name an instance. Its queue ends it by one call. */
public interface HeldCopy {
    /** Null once nobody wants it sent any more. */
    @Nullable
    BrokerEvent event();

    /** The order of publishing on this member. */
    long sequence();

    /** When it was first held, in the platform's nanoseconds. */
    long since();

    /** Whether it may wait for its key to be claimed. */
    boolean isReliable();

    void sendTo(GroupInstance instance);

    /** It has an owner, and waits only for the handover. */
    default void waitFor(GroupInstance owner) {}

    /** Its group has no reachable instance for it. */
    void abandon();

    /** The filter of its owner keeps it out. */
    void skip();

    /** It has waited for an owner as long as it may. */
    void expire(String cause);
}

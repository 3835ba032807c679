package io.belfry.dispatcher.internal.flow;

/** The sender of a queued copy, which gets its credit back when the copy leaves the queue. Safe for any thread. */
@FunctionalInterface
public interface CopySource {
    /** Called once per copy. The outcome matters only under at least once. */
    void settle(int slots, DeliveryOutcome outcome);

    /** Whether nobody else would get the copy if its listener failed, so that the listener is called until it returns. */
    default boolean insists() {
        return false;
    }
}

package io.belfry.api;

/** What happens to an at-most-once event that finds a subscription's queue full. */
public enum Overflow {
    /**
     * The publisher waits until half of the queue has drained. If that takes too long the subscription is marked
     * slow, and until its queue has been empty again, events that find it full are dropped. The default.
     */
    WAIT,
    /** The oldest queued event of the lowest priority is dropped at once. */
    DROP_OLDEST,
    /** The new event is dropped at once. */
    DROP_NEWEST
}

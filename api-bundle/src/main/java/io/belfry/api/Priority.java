package io.belfry.api;

/** How urgent an event is. A higher priority overtakes a lower one in every queue, yet the lower keeps a share. */
public enum Priority {
    /** Goes first, and has room reserved in a queue that is full. */
    HIGH,
    /** The default. */
    NORMAL,
    /** Goes last. */
    LOW
}

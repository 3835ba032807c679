package io.belfry.model.internal;

/** One holder's part of this member's memory budget. Safe for any thread, and no method blocks. */
public interface MemoryAccount {
    /** The whole budget, in bytes. */
    long budget();

    /** How much more all holders together may take; it can be negative. */
    long free();

    /** How much of its usual room a holder may fill now. It is at least 1, so that the holder goes on. */
    long narrow(long room);

    /** Draws bytes or, if they are negative, gives them back. */
    void add(long bytes);

    /** Draws bytes if the budget would take an event of that size, so a few are had even when nothing is {@link #free}. */
    boolean tryAdd(long bytes);
}

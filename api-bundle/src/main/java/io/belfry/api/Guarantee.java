package io.belfry.api;

/** What Belfry does to get an event to its listeners. */
public enum Guarantee {
    /** No duplicate, and no loss unless something failed or overflowed; every loss is counted. The default. */
    AT_MOST_ONCE,
    /** Sent until every chosen listener has returned from it, or until the deadline fails its receipt. */
    AT_LEAST_ONCE
}

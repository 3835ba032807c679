package io.belfry.testkit.internal.history;

/** What a client knows of an operation. */
public enum CallOutcome {
    SUCCEEDED,
    FAILED,
    UNKNOWN
}

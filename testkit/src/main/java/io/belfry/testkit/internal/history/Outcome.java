package io.belfry.testkit.internal.history;

/** What a client knows of an operation. */
public enum Outcome {
    SUCCEEDED,
    FAILED,
    UNKNOWN
}

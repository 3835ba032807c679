package io.belfry.http.access;

/** What a key may do. None includes another. */
public enum Right {
    CONSUME,
    PUBLISH,
    ADMINISTER
}

package io.belfry.model.internal;

/**
 * Marks a listener that only shows events to somebody, and so cannot vouch that they were handled. No at-least-once
 * receipt waits for it or counts it, and it shares a group only with others of its kind.
 */
public interface EventObserver {}

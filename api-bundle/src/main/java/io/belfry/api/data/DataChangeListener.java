package io.belfry.api.data;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Hears changes to a tree. It is called by one of Belfry's threads at a time, and each call sees what the one before it
 * wrote. It may block, commit and close its own registration. If it throws, the event is tried again a few times and
 * then counted as dropped; later events still come.
 */
@ConsumerType
@FunctionalInterface
public interface DataChangeListener {
    /** Handles one event. Returning confirms it. */
    void onDataChanged(DataChangeEvent event);
}

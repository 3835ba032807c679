package io.belfry.api;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Hears which keys an instance under {@code by-key} or {@code owner} loses and gains. It is called on the thread of
 * the instance's listener, in order with its events, and the listener gets only events of keys that it has gained.
 * It may block, which delays the keys that move. If it throws, that is logged and the handover goes on.
 */
@ConsumerType
@FunctionalInterface
public interface HandoverListener {
    /** Tells of a loss or of a gain. An instance that is being closed loses all its keys, unless it closes itself or its
     * listener is still in a call after the two seconds that closing waits. */
    void onHandover(Handover handover);
}

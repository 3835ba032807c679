package io.belfry.api;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Hears when an instance under {@code singleton} or {@code exclusive} becomes the one that gets its group's events,
 * and when that ends. The two calls alternate, on the thread of the instance's listener and in order with its events.
 * If one throws, that is logged and the change stands.
 */
@ConsumerType
public interface ActivationListener {
    /**
     * The instance is active, and has had no event since it last was.
     *
     * @param token under {@code exclusive}, a fencing token that is higher than every earlier one, for
     *     {@code DataTransaction.requireToken}; under {@code singleton}, zero
     */
    void onActivated(long token);

    /** The instance gets no more events. One that is being closed hears this too, unless it closes itself or its
     * listener is still in a call after the two seconds that closing waits. */
    void onDeactivated();
}

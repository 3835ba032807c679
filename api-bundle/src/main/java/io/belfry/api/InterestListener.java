package io.belfry.api;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Tells a publisher whether anybody in the cluster subscribes to a type, so that it can skip the work of making
 * events. It is called by one of Belfry's threads at a time. Calls alternate, starting with true; a change that is
 * undone at once may go unreported.
 */
@ConsumerType
@FunctionalInterface
public interface InterestListener {
    /**
     * Reports a change.
     *
     * @param subscribed true when the type has gained its first subscriber, or had one when this listener was
     *     registered; false when it has lost its last
     */
    void onInterest(boolean subscribed);
}

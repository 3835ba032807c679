package io.belfry.api.admin;

import org.osgi.annotation.versioning.ProviderType;

/** Whether one subscription would get an event, and why. Immutable. */
@ProviderType
public interface Verdict {
    /** What decided. Later releases may add more. */
    enum Cause {
        /** It would get the event. */
        CHOSEN,
        /** A custom selector on another member would decide. */
        FORWARDED,
        /** It subscribes to another type. */
        TYPE,
        /** A clause of its filter does not hold. */
        FILTER,
        /** Its group's policy does not choose it. */
        POLICY,
        /** Its member cannot be reached. */
        UNREACHABLE
    }

    /** The subscription, without its account. */
    SubscriptionView subscription();

    /** What decided. */
    Cause cause();

    /** The same in words, such as the filter's clause and the value that it saw. */
    String detail();
}

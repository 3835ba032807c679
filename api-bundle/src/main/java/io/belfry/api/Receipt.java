package io.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/** What became of a published event. Immutable. */
@ProviderType
public interface Receipt {
    /** The event's {@link Event#id() id}. */
    String eventId();

    /**
     * How many instances were chosen; zero means that nobody listens. Under at most once, a group whose custom
     * selector runs on another member counts as one.
     */
    int chosen();

    /** How many of the chosen lost the event before it left this member. Always zero under at least once. */
    int dropped();

    /** How many more instances would have been chosen, had their members been reachable. They miss the event. */
    int unreachable();

    /**
     * Whether somebody was chosen and none of the chosen was dropped. Under at least once this means that their
     * listeners have returned; under at most once, that each copy is queued or encoded.
     */
    default boolean delivered() {
        return chosen() > 0 && dropped() == 0;
    }
}

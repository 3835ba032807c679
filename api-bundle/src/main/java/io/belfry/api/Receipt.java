package io.belfry.api;

import java.util.List;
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

    /**
     * How many more instances would have been chosen, had their members been reachable. They miss the event. Under at
     * least once these are instances under {@code all} that stayed away past the absence limit.
     */
    int unreachable();

    /**
     * The {@link InstanceLocator#id() ids} of those {@link #unreachable} instances. A member whose subscriptions are not
     * known here stands as its name.
     */
    List<String> unreachableInstances();

    /**
     * The sharing groups that an at-least-once event waited for in vain: their last instance had just closed, and no
     * other came within the absence limit.
     */
    List<String> endedGroups();

    /**
     * Whether somebody was chosen, and nobody who wanted the event missed it. Under at least once this means that the
     * listeners have returned; under at most once, that each copy is queued or encoded.
     */
    default boolean delivered() {
        return chosen() > 0
                && dropped() == 0
                && unreachable() == 0
                && endedGroups().isEmpty();
    }
}

package io.belfry.impl.handover;

import io.belfry.impl.routing.Ownership;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The keys that one instance has been told it owns. A key is what its policy makes of it: a hash or a claim's text. For
 * the listener's thread.
 */
interface KeyShare {
    boolean has(Object key);

    /** Gives up what it does not own under all of these ownerships, up to a change. Returns those keys, if any. */
    Optional<Predicate<Object>> lose(long change, List<Ownership> ownerships);

    /** After {@link #lose} with the same arguments, takes what it owns under all of them. Returns the new keys, if any. */
    Optional<Predicate<Object>> gain(long change, List<Ownership> ownerships);

    Optional<Predicate<Object>> loseAll();
}

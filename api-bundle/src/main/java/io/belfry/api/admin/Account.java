package io.belfry.api.admin;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** What became of the events that one subscription was chosen for. Immutable. */
@ProviderType
public interface Account {
    /** How many are in its queue or in its listener. */
    long backlog();

    /** How many its listener has returned from. */
    long delivered();

    /** How many were dropped, on its own member or on the publishing one, for each reason that has any. */
    Map<Counter, Long> dropped();

    /** Whether some publishing member has marked it slow. */
    boolean isSlow();

    /**
     * For how long events have waited while its listener finished none, in whole seconds. It is nothing for less than
     * five seconds, and where its member's release does not tell.
     */
    Optional<Duration> blockedFor();
}

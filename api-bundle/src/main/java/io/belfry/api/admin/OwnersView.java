package io.belfry.api.admin;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Who owns the keys of one group under {@code by-key}, {@code owner}, {@code singleton} or {@code exclusive}, as this
 * member sees it. Immutable.
 */
@ProviderType
public interface OwnersView {
    /** The group's name. */
    String group();

    /** The type that it subscribes to. */
    String type();

    /** The console word of its policy. */
    String policy();

    /** The ids of the reachable instances that have keys, oldest first. For a singleton or exclusive, the active one. */
    List<String> owners();

    /** Under {@code owner}, how many keys each instance claims, by its id. */
    Map<String, Integer> claims();

    /** How many of this member's events wait for a handover, a claim or a lease. */
    int held();

    /** What a handover under way or an exclusive group without an active instance waits for; else empty. */
    Optional<String> waitingFor();

    /** For how long nothing has moved that wait on; zero without one. */
    Duration waited();
}

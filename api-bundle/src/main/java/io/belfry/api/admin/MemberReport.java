package io.belfry.api.admin;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** What one member says of itself. Immutable. */
@ProviderType
public interface MemberReport {
    /** The release of Belfry that it runs; nothing if that release does not tell. */
    Optional<String> version();

    /** Its counters. One that its release does not have is left out. */
    Map<Counter, Long> counters();

    /** What it sends to each other member; none if its release does not tell. */
    List<LinkView> links();
}

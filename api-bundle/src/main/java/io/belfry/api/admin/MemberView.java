package io.belfry.api.admin;

import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** One member, as this member sees it. Immutable. */
@ProviderType
public interface MemberView {
    /** Its configured name. */
    String name();

    /** Its {@code host:port} in this member's list, if it is listed. */
    Optional<String> address();

    /** Whether it is this member. */
    boolean isLocal();

    /** Whether events can be sent to it, and its subscriptions are known here. */
    boolean isReachable();

    /** A token that is new at each start of its broker; nothing if it has not been heard from. */
    Optional<String> incarnation();

    /** How many subscriptions it is known to have. */
    int subscriptions();
}

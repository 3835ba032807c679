package io.belfry.api.admin;

import io.belfry.api.NotificationFilter;
import io.belfry.api.Overflow;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** One subscription, as the registry describes it. Immutable. */
@ProviderType
public interface SubscriptionView {
    /** Its id, unique in the cluster. */
    String id();

    /** The name of its member. */
    String member();

    /** Whether its member is reachable from here. */
    boolean isReachable();

    /** The name of its group. */
    String group();

    /** A type's name, or a prefix that ends in {@code *}. For data changes: the store, the scope and the path. */
    String type();

    /** Whether it hears data changes, and not notifications. */
    boolean isData();

    /** The console word of the policy that it asked for, or {@code custom}. */
    String policy();

    /** The policy that its group follows, which is the oldest instance's. A difference is a conflict. */
    String groupPolicy();

    /** Its filter. */
    NotificationFilter filter();

    /** What happens when its queue is full. */
    Overflow overflow();

    /** How many events its queue holds from each publishing member. */
    int capacity();

    /** Its figures, if its member was asked and answered. */
    Optional<Account> account();
}

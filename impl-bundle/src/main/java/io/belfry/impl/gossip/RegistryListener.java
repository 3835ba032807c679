package io.belfry.impl.gossip;

import io.belfry.dispatcher.internal.link.Link;
import org.jspecify.annotations.Nullable;

/** Follows the registry. It is called under the registry's lock, and neither blocks nor runs application code. */
public interface RegistryListener {
    /** A member has a new subscription. The link is null for this member's own. */
    void added(String member, @Nullable Link link, SubscriptionEntry entry);

    void removed(String member, SubscriptionEntry entry);

    /** The changes so far belong together, and take effect now. */
    void commit();
}

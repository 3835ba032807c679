package io.belfry.impl.gossip;

import io.belfry.dispatcher.internal.link.MemberLink;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the registry. It is called under the registry's lock, and neither blocks nor runs application code. */
public interface RegistryListener {
    /** A member has a new subscription. The link is null for this member's own. */
    void added(String member, @Nullable MemberLink link, SubscriptionEntry entry);

    /** A subscription has closed, and may get a successor. It was last there at {@code since}. */
    void closed(String member, SubscriptionEntry entry, long since);

    /** A subscription has ended for good. */
    void unsubscribed(String member, SubscriptionEntry entry);

    /** A subscription has a successor with another policy or filter, and still takes the events that were routed to it. */
    void replaced(String member, SubscriptionEntry entry, long now);

    /** A subscription claims a key. The highest stamp wins. */
    void claimed(String member, SubscriptionEntry entry, String key, long stamp);

    void released(String member, SubscriptionEntry entry, String key);

    /** Whether any instance of a subscription's group claims the key. */
    boolean isClaimed(SubscriptionEntry entry, String key);

    /** The keys of this member's subscriptions that later claims have won since the last call, by subscription. */
    Map<Long, List<String>> takeOutbid();

    /** The link to a member has become usable, or has ceased to be. */
    void reaches(String member, boolean usable);

    /** Records an absent instance that another member has reported, and returns false if there is no room for it. */
    boolean heardOf(AbsentInstance instance);

    /** A member's own bucket has arrived, and replaces what other members reported of its instances. */
    void met(String member, long now);

    /** Forgets the closed instances, and those that were only heard of, that were last there before these times. */
    void expire(long closedBefore, long heardOfBefore);

    /**
     * What a member that has just started would not learn from the buckets that it can fetch.
     *
     * @param absent the members that it cannot expect to meet
     * @param atRisk the members whose instances may close before it has met them
     */
    List<AbsentInstance> absentInstances(Set<String> absent, Set<String> atRisk, long now);

    void covers(Coverage coverage);

    /** The changes so far belong together, and take effect now. */
    void commit();
}

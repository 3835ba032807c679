package io.belfry.tree.watching;

import io.belfry.impl.internal.ChangeRouter;
import io.belfry.tree.state.WatchGroup;
import java.util.Set;

/** What a group's policy, as the broker words it, means for data changes. */
final class WatchPolicies {
    static final String LEADER = "leader";
    static final String EXCLUSIVE = "exclusive";
    static final String OWNER = "owner:";
    static final String BY_KEY = "by-key";

    private static final String SINGLETON = "singleton";
    private static final Set<String> CHAINED = Set.of(LEADER, SINGLETON, EXCLUSIVE, "all", "local");

    private WatchPolicies() {}

    /** Whether the group's instances share its events, and do not each follow their own replica. */
    static boolean sharesWork(String policy) {
        return !CHAINED.contains(policy);
    }

    static boolean hasOneActive(String policy) {
        return policy.equals(SINGLETON) || policy.equals(EXCLUSIVE);
    }

    /** Whether an event is split by watched node, and each part goes to its key's owner. */
    static boolean isKeyed(String policy) {
        return policy.startsWith(BY_KEY) || policy.startsWith(OWNER);
    }

    static ChangeRouter.Audience audienceOf(WatchGroup group) {
        return new ChangeRouter.Audience(group.name(), group.interest().topic());
    }
}

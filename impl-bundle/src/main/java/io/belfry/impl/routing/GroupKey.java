package io.belfry.impl.routing;

import io.belfry.impl.gossip.SubscriptionEntry;
import java.util.Comparator;

/** What makes subscriptions one group: a name and a type. */
public record GroupKey(String name, String type) implements Comparable<GroupKey> {
    private static final Comparator<GroupKey> ORDER =
            Comparator.comparing(GroupKey::name).thenComparing(GroupKey::type);

    static GroupKey of(SubscriptionEntry entry) {
        return new GroupKey(entry.group(), entry.type());
    }

    @Override
    public int compareTo(GroupKey other) {
        return ORDER.compare(this, other);
    }
}

package io.belfry.impl.routing;

import io.belfry.impl.gossip.SubscriptionEntry;
import java.util.Comparator;

/** What makes subscriptions one group: a name, and a type or the topic of a data change. */
public record GroupKey(String name, String type, boolean data) implements Comparable<GroupKey> {
    private static final Comparator<GroupKey> ORDER =
            Comparator.comparing(GroupKey::name).thenComparing(GroupKey::type).thenComparing(GroupKey::data);

    static GroupKey of(SubscriptionEntry entry) {
        return new GroupKey(entry.group(), entry.type(), entry.data());
    }

    @Override
    public int compareTo(GroupKey other) {
        return ORDER.compare(this, other);
    }
}

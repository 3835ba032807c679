package io.belfry.impl.routing;

import io.belfry.impl.gossip.SubscriptionEntry;
import java.util.Comparator;

/** What makes subscriptions one group: a name, and a type or the topic of a data change. Observers are apart from the listeners of the same name, and so take no event from them. */
public record GroupKey(String name, String type, boolean data, boolean observers) implements Comparable<GroupKey> {
    private static final Comparator<GroupKey> ORDER = Comparator.comparing(GroupKey::name)
            .thenComparing(GroupKey::type)
            .thenComparing(GroupKey::data)
            .thenComparing(GroupKey::observers);

    static GroupKey of(SubscriptionEntry entry) {
        return new GroupKey(entry.group(), entry.type(), entry.data(), entry.role() == SubscriptionEntry.Role.OBSERVER);
    }

    @Override
    public int compareTo(GroupKey other) {
        return ORDER.compare(this, other);
    }
}

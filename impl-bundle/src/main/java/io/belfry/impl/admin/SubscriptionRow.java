package io.belfry.impl.admin;

import io.belfry.api.NotificationFilter;
import io.belfry.api.Overflow;
import io.belfry.api.admin.Account;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.model.internal.CompiledFilter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A subscription as an operator sees it. */
record SubscriptionRow(
        String id,
        String member,
        boolean isReachable,
        String group,
        String type,
        boolean isData,
        String policy,
        String groupPolicy,
        NotificationFilter filter,
        Overflow overflow,
        int capacity,
        Optional<Account> account)
        implements SubscriptionView {

    static SubscriptionRow of(Group group, GroupInstance instance, @Nullable Account account) {
        SubscriptionEntry entry = instance.entry();
        return new SubscriptionRow(
                instance.id(),
                instance.member(),
                instance.isReachable(),
                entry.group(),
                entry.type(),
                entry.data(),
                entry.policy(),
                group.policy().word(),
                filterOf(entry),
                entry.shape().overflow(),
                entry.shape().capacity(),
                Optional.ofNullable(account));
    }

    /** The filter as this member applies it, which is none if only a later release can read it. */
    private static NotificationFilter filterOf(SubscriptionEntry entry) {
        try {
            return entry.filter().isEmpty() ? NotificationFilter.any() : CompiledFilter.parse(entry.filter());
        } catch (IllegalArgumentException e) {
            return NotificationFilter.any();
        }
    }
}

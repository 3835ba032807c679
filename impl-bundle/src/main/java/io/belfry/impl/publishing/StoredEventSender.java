package io.belfry.impl.publishing;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.model.internal.EventLimits;
import io.belfry.runtime.internal.Facilities;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Sends what storage keeps to one group, at least once, however long its listeners take. Safe for any thread. */
public record StoredEventSender(
        Facilities facilities, RoutingUpdater routes, EventPublisher publisher, PendingPublishes pendingPublishes) {
    private static final MessageProperties RETRIED =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();

    /** A shorter deadline would only queue repeats behind a slow listener. */
    private static final long DEADLINE_NANOS = TimeUnit.DAYS.toNanos(1);

    /** Tells {@code whenSettled}, which must not block, whether the group has had it. */
    public void send(GroupKey key, JsonNotification event, Consumer<Boolean> whenSettled) {
        Group group = routes.table().group(key);
        BudgetedEvent budgeted = budgetedOf(event);
        if (group == null
                || !pendingPublishes.tryShip(
                        budgeted, group, outcome -> whenSettled.accept(outcome.kind() == DeliveryOutcome.Kind.HEARD))) {
            whenSettled.accept(false);
        }
    }

    public BudgetedEvent budgetedOf(Notification event) {
        return new BudgetedEvent(
                publisher.sample(event, RETRIED),
                EventLimits.MAX,
                facilities.memory(),
                facilities.platform().nanoTime() + DEADLINE_NANOS);
    }
}

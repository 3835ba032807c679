package io.belfry.impl.publishing;

import io.belfry.api.Notification;
import io.belfry.api.Selector;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.CopySource;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.delivery.EventDecoder;
import io.belfry.impl.delivery.LocalInstance;
import io.belfry.impl.delivery.Recipient;
import io.belfry.impl.routing.Choice;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Routing;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.Facilities;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a custom selector for another member, and forwards as a publisher would, with the event's own id. It confirms
 * an at-least-once event only when those it chose have.
 *
 * @param <T> the type that was subscribed to
 */
record SelectorRelay<T extends Notification>(
        Facilities facilities,
        Supplier<Settings> settings,
        RoutingUpdater routes,
        PendingPublishes pendingPublishes,
        GroupKey key,
        long number,
        Selector selector,
        EventDecoder<T> reader)
        implements Recipient<T> {

    @Override
    public boolean forwards() {
        return true;
    }

    @Override
    public @Nullable CompletionStage<?> hear(T notification, BudgetedEvent budgeted, CopySource origin, int slots) {
        forward(budgeted, origin, slots);
        return null;
    }

    private void forward(BudgetedEvent budgeted, CopySource origin, int slots) {
        Routing known = routes.routing();
        Group group = known.present().group(key);
        GroupInstance self = group == null ? null : ownInstance(group);
        // The publisher may know an instance that this member does not, and must not be told that the group has the
        // event.
        if (group == null
                || self == null
                || (budgeted.isReliable()
                        && group.instances().stream().noneMatch(each -> each.wants(budgeted.event())))) {
            facilities.counters().increment(Counter.CHOSEN);
            facilities.counters().increment(Counter.DROPPED_CLOSED);
            if (budgeted.isReliable()) {
                origin.settle(slots, DeliveryOutcome.GONE);
            }
            return;
        }
        Consumer<Choice> choosing = choice ->
                group.chooseAsRelay(budgeted.event(), self, new LocalInstance.OwnSelector(selector, reader), choice);
        if (!budgeted.isReliable()) {
            Fanout fanout =
                    new Fanout(facilities, budgeted, settings.get().slowAfter().toNanos(), null);
            choosing.accept(fanout);
            fanout.finish();
        } else if (pendingPublishes.reserve(budgeted, true)) {
            pendingPublishes.ship(
                    budgeted, known, 0, choosing::accept, result -> origin.settle(slots, result.outcome()));
        } else {
            facilities.counters().increment(Counter.CHOSEN);
            self.outlet(false).drop(Counter.DROPPED_EXPIRED);
            origin.settle(slots, DeliveryOutcome.failed("its member had no room to forward the event"));
        }
    }

    private @Nullable GroupInstance ownInstance(Group group) {
        for (GroupInstance instance : group.instances()) {
            if (instance.isLocal() && instance.entry().number() == number) {
                return instance;
            }
        }
        return null;
    }
}

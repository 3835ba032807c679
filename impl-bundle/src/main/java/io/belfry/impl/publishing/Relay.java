package io.belfry.impl.publishing;

import io.belfry.api.Notification;
import io.belfry.api.Selector;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.Origin;
import io.belfry.dispatcher.internal.flow.Outcome;
import io.belfry.impl.delivery.Parcel;
import io.belfry.impl.delivery.Reading;
import io.belfry.impl.delivery.Recipient;
import io.belfry.impl.delivery.Resident;
import io.belfry.impl.routing.Choice;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Instance;
import io.belfry.impl.routing.Routes;
import io.belfry.impl.routing.Routing;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.Facilities;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a custom selector for another member, and forwards as a publisher would, with the event's own id. It confirms
 * an at-least-once event only when those it chose have.
 *
 * @param <T> the type that was subscribed to
 */
record Relay<T extends Notification>(
        Facilities facilities,
        Supplier<Settings> settings,
        Routes routes,
        Shipments shipments,
        GroupKey key,
        long number,
        Selector selector,
        Reading<T> reader)
        implements Recipient<T> {

    @Override
    public boolean forwards() {
        return true;
    }

    @Override
    public void hear(T notification, Parcel parcel, Origin origin, int slots) {
        Routing known = routes.routing();
        Group group = known.present().group(key);
        Instance self = group == null ? null : ownInstance(group);
        // The publisher may know an instance that this member does not, and must not be told that the group has the
        // event.
        if (group == null
                || self == null
                || (parcel.isReliable() && group.instances().stream().noneMatch(each -> each.wants(parcel.event())))) {
            facilities.counters().increment(Counter.CHOSEN);
            facilities.counters().increment(Counter.DROPPED_CLOSED);
            if (parcel.isReliable()) {
                origin.settle(slots, Outcome.GONE);
            }
            return;
        }
        Consumer<Choice> choosing =
                choice -> group.chooseAsRelay(parcel.event(), self, new Resident.OwnSelector(selector, reader), choice);
        if (!parcel.isReliable()) {
            Fanout fanout =
                    new Fanout(facilities, parcel, settings.get().slowAfter().toNanos(), null);
            choosing.accept(fanout);
            fanout.finish();
        } else if (shipments.reserve(parcel, true)) {
            shipments.ship(parcel, known, 0, choosing::accept, result -> origin.settle(slots, result.outcome()));
        } else {
            facilities.counters().increment(Counter.CHOSEN);
            self.outlet(false).drop(Counter.DROPPED_EXPIRED);
            origin.settle(slots, Outcome.failed("its member had no room to forward the event"));
        }
    }

    private @Nullable Instance ownInstance(Group group) {
        for (Instance instance : group.instances()) {
            if (instance.isLocal() && instance.entry().number() == number) {
                return instance;
            }
        }
        return null;
    }
}

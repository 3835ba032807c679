package io.belfry.impl.publishing;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.Outcome;
import io.belfry.dispatcher.internal.link.RemoteOutlet;
import io.belfry.dispatcher.internal.runtime.Facilities;
import io.belfry.impl.delivery.Parcel;
import io.belfry.impl.routing.Choice;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Instance;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the legs of a new shipment from what the groups choose, and sends their first copies. For one thread. */
final class Loading implements Choice {
    private record Away(GroupKey group, Instance instance, boolean toRelay) {}

    private record Failure(Leg.Copy copy, String cause) {}

    private final Facilities facilities;
    private final Shipment shipment;
    private final List<Leg.Copy> copies = new ArrayList<>(2);
    private final List<Away> away = new ArrayList<>(0);
    private final List<Failure> failures = new ArrayList<>(0);
    private int filtered;

    Loading(Facilities facilities, Shipment shipment) {
        this.facilities = facilities;
        this.shipment = shipment;
    }

    @Override
    public void take(Group group, Instance instance, boolean toRelay) {
        copies.add(shipment.addLeg(group.key(), instance, toRelay));
    }

    @Override
    public void miss(Group group, Instance instance, boolean toRelay) {
        away.add(new Away(group.key(), instance, toRelay));
    }

    @Override
    public void fail(Group group, Instance instance, String cause, @Nullable Throwable thrown) {
        Bookings.selectorFailed(facilities, instance, cause, thrown);
        failures.add(new Failure(shipment.addLeg(group.key(), instance, false), cause));
    }

    @Override
    public void filtered(int instances) {
        filtered += instances;
    }

    /** Settles who gets the event, and returns whether there is anybody. */
    boolean close() {
        Bookings.chosen(facilities.counters(), copies.size() + away.size() + failures.size(), filtered);
        if (copies.isEmpty()) {
            // A receipt must not succeed with nobody having heard, while somebody is known to listen.
            away.forEach(each -> copies.add(shipment.addLeg(each.group(), each.instance(), each.toRelay())));
        } else if (!away.isEmpty()) {
            shipment.setUnreachable(away.size());
            away.forEach(each -> each.instance().outlet(false).drop(Counter.DROPPED_UNREACHABLE));
        }
        return !copies.isEmpty() || !failures.isEmpty();
    }

    void send() {
        Parcel parcel = shipment.parcel();
        Envelopes envelopes = new Envelopes();
        for (Leg.Copy copy : copies) {
            if (copy.outlet.admit(parcel, copy)) {
                if (copy.outlet instanceof RemoteOutlet remote) {
                    envelopes.add(parcel, remote, copy);
                } else {
                    copy.outlet.pass(parcel, copy);
                }
            }
        }
        envelopes.post(null, copies.size() == 1);
        failures.forEach(failure -> failure.copy().settle(Outcome.failed(failure.cause())));
    }
}

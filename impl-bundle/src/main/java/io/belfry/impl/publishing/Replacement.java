package io.belfry.impl.publishing;

import io.belfry.api.admin.Counter;
import io.belfry.impl.routing.Choice;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.Instance;
import io.belfry.runtime.internal.Counters;
import org.jspecify.annotations.Nullable;

/** Asks a group again for a stranded leg, and sends the first answer that has not had the event. For one thread. */
final class Replacement implements Choice {
    private final Counters counters;
    private final Shipment shipment;
    private final Leg leg;
    private final Instance lost;
    private boolean found;

    Replacement(Counters counters, Shipment shipment, Leg leg) {
        this.counters = counters;
        this.shipment = shipment;
        this.leg = leg;
        this.lost = shipment.instanceOf(leg);
    }

    @Override
    public boolean considers(Instance instance) {
        return !shipment.hasTried(leg, instance);
    }

    /** Where every instance gets its own copy, only the lost one's successor can stand in for it. */
    @Override
    public void take(Group group, Instance instance, boolean toRelay) {
        if (found || !(group.policy().picks() || leg.isShared() || leg.isBinding() || instance.hasSeatOf(lost))) {
            return;
        }
        Leg.Copy copy = shipment.addCopy(leg, instance, toRelay);
        if (copy != null) {
            found = true;
            counters.increment(Counter.CHOSEN);
            counters.increment(Counter.CHOSEN_AGAIN);
            if (copy.outlet.admit(shipment.parcel(), copy)) {
                copy.outlet.pass(shipment.parcel(), copy);
            }
        }
    }

    @Override
    public void miss(Group group, Instance instance, boolean toRelay) {
        // The leg stays as it is, and is looked at again when somebody returns.
    }

    @Override
    public void fail(Group group, Instance instance, String cause, @Nullable Throwable thrown) {
        // The same: the first choice still stands, and the deadline will name it.
    }
}

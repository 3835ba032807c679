package io.belfry.impl.publishing;

import io.belfry.dispatcher.internal.flow.Claim;
import io.belfry.dispatcher.internal.flow.Outcome;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Instance;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One confirmation that a shipment needs. When its instance closes or cannot be reached, the leg gets another copy for
 * another instance; whichever copy is confirmed first ends it. Its shipment locks it.
 */
final class Leg {
    /** The event on its way to one instance. */
    final class Copy implements Claim {
        final Instance instance;
        final Outlet outlet;
        boolean ended;

        private Copy(Instance instance, boolean toRelay) {
            this.instance = instance;
            this.outlet = instance.outlet(toRelay);
        }

        @Override
        public boolean isWanted() {
            return outcome == null && !shipment.isSettled();
        }

        @Override
        public void settle(Outcome result) {
            shipment.onOutcome(Leg.this, this, result);
        }
    }

    private final Shipment shipment;
    private final GroupKey group;
    private final List<Copy> copies = new ArrayList<>(1);
    private volatile @Nullable Outcome outcome;

    Leg(Shipment shipment, GroupKey group) {
        this.shipment = shipment;
        this.group = group;
    }

    GroupKey group() {
        return group;
    }

    List<Copy> copies() {
        return copies;
    }

    Copy addCopy(Instance instance, boolean toRelay) {
        Copy copy = new Copy(instance, toRelay);
        copies.add(copy);
        return copy;
    }

    /** The instance that was chosen last. */
    Instance instance() {
        return copies.get(copies.size() - 1).instance;
    }

    @Nullable
    Outcome outcome() {
        return outcome;
    }

    void end(Outcome result) {
        outcome = result;
    }

    /** Whether a confirmation can still come without choosing again. */
    boolean isHopeful() {
        return outcome == null && copies.stream().anyMatch(copy -> !copy.ended && copy.instance.isReachable());
    }

    boolean hasTried(Instance instance) {
        return copies.stream().anyMatch(copy -> copy.instance.equals(instance));
    }
}

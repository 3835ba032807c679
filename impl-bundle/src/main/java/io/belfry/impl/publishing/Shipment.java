package io.belfry.impl.publishing;

import io.belfry.dispatcher.internal.flow.Outcome;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.impl.delivery.Parcel;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Instance;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One at-least-once event, from its publishing until every leg has ended or its deadline has passed. Its lock is
 * never held while an outlet or a selector is called.
 */
final class Shipment {
    /**
     * How a shipment ended.
     *
     * @param outcome heard only if every leg was, and then by how many listeners
     * @param unconfirmed the ids of the instances that did not confirm
     */
    record Result(Outcome outcome, List<String> unconfirmed, int unreachable) {}

    private final Shipments shipments;
    private final Parcel parcel;
    private final Consumer<Result> whenSettled;
    private final List<Leg> legs = new ArrayList<>(1);
    private int openLegs;
    private int unreachable;
    private volatile boolean settled;

    // For Pending.
    @Nullable
    Shipment earlier;

    @Nullable
    Shipment later;

    Shipment(Shipments shipments, Parcel parcel, Consumer<Result> whenSettled) {
        this.shipments = shipments;
        this.parcel = parcel;
        this.whenSettled = whenSettled;
    }

    Parcel parcel() {
        return parcel;
    }

    boolean isSettled() {
        return settled;
    }

    synchronized Leg.Copy addLeg(GroupKey group, Instance instance, boolean toRelay) {
        Leg leg = new Leg(this, group);
        legs.add(leg);
        openLegs++;
        return leg.addCopy(instance, toRelay);
    }

    synchronized void setUnreachable(int instances) {
        unreachable = instances;
    }

    /** Adds a copy to a leg that still needs one, unless the instance has already been given this event. */
    synchronized Leg.@Nullable Copy addCopy(Leg leg, Instance instance, boolean toRelay) {
        boolean given = toRelay ? leg.hasTried(instance) : legs.stream().anyMatch(each -> each.hasTried(instance));
        return settled || leg.outcome() != null || given ? null : leg.addCopy(instance, toRelay);
    }

    synchronized boolean hasTried(Leg leg, Instance instance) {
        return leg.hasTried(instance);
    }

    synchronized Instance instanceOf(Leg leg) {
        return leg.instance();
    }

    /** The legs that no confirmation can come for as things stand. */
    synchronized List<Leg> strandedLegs() {
        return legs.stream()
                .filter(leg -> !settled && leg.outcome() == null && !leg.isHopeful())
                .toList();
    }

    synchronized boolean isHopeful() {
        return legs.stream().anyMatch(Leg::isHopeful);
    }

    void onOutcome(Leg leg, Leg.Copy copy, Outcome outcome) {
        boolean gone = outcome.kind() == Outcome.Kind.GONE;
        synchronized (this) {
            copy.ended = true;
            if (settled || leg.outcome() != null) {
                return;
            }
            if (!gone) {
                leg.end(outcome);
                if (--openLegs > 0) {
                    return;
                }
            }
        }
        if (gone) {
            shipments.reconsider();
        } else {
            settle("");
        }
    }

    /** Ends it now. A leg that is still open makes the outcome unknown, for the given reason. */
    void settle(String why) {
        Result result;
        List<Outlet> leftBehind = new ArrayList<>(0);
        synchronized (this) {
            if (settled) {
                return;
            }
            settled = true;
            result = result(why);
            for (Leg leg : legs) {
                for (Leg.Copy copy : leg.copies()) {
                    if (!copy.ended) {
                        leftBehind.add(copy.outlet);
                    }
                }
            }
        }
        shipments.remove(this, leftBehind);
        whenSettled.accept(result);
    }

    private Result result(String why) {
        int heard = 0;
        List<Leg> unheard = new ArrayList<>(0);
        for (Leg leg : legs) {
            Outcome outcome = leg.outcome();
            if (outcome != null && outcome.kind() == Outcome.Kind.HEARD) {
                heard += outcome.instances();
            } else {
                unheard.add(leg);
            }
        }
        return unheard.isEmpty()
                ? new Result(
                        heard == 1 ? Outcome.HEARD : new Outcome(Outcome.Kind.HEARD, heard, ""), List.of(), unreachable)
                : failure(unheard, why);
    }

    private Result failure(List<Leg> unheard, String why) {
        Set<Outcome.Kind> kinds = EnumSet.noneOf(Outcome.Kind.class);
        List<String> ids = new ArrayList<>();
        List<String> causes = new ArrayList<>();
        for (Leg leg : unheard) {
            Outcome outcome = Objects.requireNonNullElse(leg.outcome(), new Outcome(Outcome.Kind.UNKNOWN, 0, why));
            kinds.add(outcome.kind());
            ids.add(leg.instance().id());
            causes.add(
                    leg.instance().id() + " of group " + leg.group().name() + " did not confirm: " + outcome.detail());
        }
        // The one that leaves the publisher least sure, or that it can do most about, goes first.
        Outcome.Kind kind = Stream.of(Outcome.Kind.UNENCODABLE, Outcome.Kind.UNKNOWN)
                .filter(kinds::contains)
                .findFirst()
                .orElse(Outcome.Kind.FAILED);
        return new Result(new Outcome(kind, 0, String.join("; ", causes)), ids, unreachable);
    }
}

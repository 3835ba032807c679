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
     * @param outcome heard only if every leg was that had to be, and then by how many listeners
     * @param unconfirmed the ids of the instances that did not confirm
     * @param unreachable the ids of those that were given up
     * @param absent whether it failed only for want of those who have long been away
     */
    record Result(
            Outcome outcome,
            List<String> unconfirmed,
            List<String> unreachable,
            List<String> endedGroups,
            boolean absent) {}

    /** How an optional leg ends that nobody came for. */
    private static final Outcome MISSED = new Outcome(Outcome.Kind.HEARD, 0, "missed");

    private final Shipments shipments;
    private final Parcel parcel;
    private final Consumer<Result> whenSettled;
    private final List<Leg> legs = new ArrayList<>(1);
    private int openLegs;
    private List<String> unreachable = List.of();
    private List<String> endedGroups = List.of();

    // Why it fails even if every leg is heard, and the instances that this names.
    private List<String> absences = List.of();
    private List<String> absentIds = List.of();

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

    synchronized Leg addLeg(GroupKey group, boolean shared, Instance instance) {
        Leg leg = new Leg(this, group, shared, instance);
        legs.add(leg);
        openLegs++;
        return leg;
    }

    synchronized int legCount() {
        return legs.size();
    }

    /** The receipt names an instance or a member that misses the event. */
    synchronized void addUnreachable(String id) {
        unreachable = plus(unreachable, id);
    }

    /** The receipt fails for this cause, once the others have the event. */
    synchronized void addAbsence(String cause, @Nullable Instance instance) {
        absences = plus(absences, cause);
        absentIds = instance == null ? absentIds : plus(absentIds, instance.id());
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

    /** Whether a topic's binding may still confirm. */
    synchronized boolean awaitsBinding() {
        return legs.stream().anyMatch(leg -> leg.isBinding() && leg.isHopeful());
    }

    /** Gives up the optional legs whose time is up. */
    void stopWaiting(long now) {
        boolean last = false;
        synchronized (this) {
            for (Leg leg : legs) {
                if (!settled && leg.hasWaitedInVain(now)) {
                    addUnreachable(leg.instance().id());
                    last = end(leg, MISSED);
                }
            }
        }
        if (last) {
            settle("");
        }
    }

    /** No instance of a leg's group is left to wait for. */
    void groupEnded(Leg leg) {
        synchronized (this) {
            if (settled || leg.outcome() != null || leg.hasOpenCopy()) {
                return;
            }
            if (leg.isOptional()) {
                endedGroups = plus(endedGroups, leg.group().name());
            }
            if (!end(leg, leg.isOptional() ? MISSED : new Outcome(Outcome.Kind.UNKNOWN, 0, "its group has ended"))) {
                return;
            }
        }
        settle("");
    }

    void onOutcome(Leg leg, Leg.Copy copy, Outcome outcome) {
        // A data change is kept until some instance has handled it, so a failure is only a reason to ask another.
        boolean gone =
                outcome.kind() == Outcome.Kind.GONE || (leg.group().data() && outcome.kind() == Outcome.Kind.FAILED);
        synchronized (this) {
            copy.ended = true;
            if (settled || leg.outcome() != null) {
                return;
            }
            if (!gone && !end(leg, outcome)) {
                return;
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

    /** Returns whether that was the last. */
    private boolean end(Leg leg, Outcome outcome) {
        leg.end(outcome);
        return --openLegs == 0;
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
        if (!unheard.isEmpty() || !absences.isEmpty()) {
            return failure(unheard, why);
        }
        return new Result(
                heard == 1 ? Outcome.HEARD : new Outcome(Outcome.Kind.HEARD, heard, ""),
                List.of(),
                unreachable,
                endedGroups,
                false);
    }

    private Result failure(List<Leg> unheard, String why) {
        Set<Outcome.Kind> kinds = EnumSet.noneOf(Outcome.Kind.class);
        List<String> ids = new ArrayList<>(absentIds);
        List<String> causes = new ArrayList<>(absences);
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
        return new Result(
                new Outcome(kind, 0, String.join("; ", causes)), ids, unreachable, endedGroups, unheard.isEmpty());
    }

    private static List<String> plus(List<String> items, String item) {
        return Stream.concat(items.stream(), Stream.of(item)).toList();
    }
}

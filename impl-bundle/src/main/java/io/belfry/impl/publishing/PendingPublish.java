package io.belfry.impl.publishing;

import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupKey;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One at-least-once event, from its publishing until all its pending acks have ended or its deadline has passed. Its lock is never held
 * while an outlet or a selector is called.
 */
final class PendingPublish {
    /**
     * How a pending publish ended.
     *
     * @param outcome HEARD, with the number of listeners, only if every required ack was confirmed
     * @param unconfirmed the ids of the instances that did not confirm
     * @param unreachable the ids of those that were given up
     * @param absent whether it failed only because of instances or members that have long been away
     */
    record Result(
            DeliveryOutcome outcome,
            List<String> unconfirmed,
            List<String> unreachable,
            List<String> endedGroups,
            boolean absent) {}

    /** The outcome of an optional ack whose instance did not return. It does not fail the receipt. */
    private static final DeliveryOutcome MISSED = new DeliveryOutcome(DeliveryOutcome.Kind.HEARD, 0, "missed");

    private final PendingPublishes pendingPublishes;
    private final BudgetedEvent budgeted;
    private final Consumer<Result> whenSettled;
    private final List<PendingAck> acks = new ArrayList<>(1);
    private int openAcks;
    private List<String> unreachable = List.of();
    private List<String> endedGroups = List.of();

    // Causes that fail the receipt even if every ack is confirmed, and the ids of the instances that they name.
    private List<String> absences = List.of();
    private List<String> absentIds = List.of();

    private volatile boolean settled;

    // The links of PendingPublishList.
    @Nullable
    PendingPublish earlier;

    @Nullable
    PendingPublish later;

    PendingPublish(PendingPublishes pendingPublishes, BudgetedEvent budgeted, Consumer<Result> whenSettled) {
        this.pendingPublishes = pendingPublishes;
        this.budgeted = budgeted;
        this.whenSettled = whenSettled;
    }

    BudgetedEvent budgeted() {
        return budgeted;
    }

    boolean isSettled() {
        return settled;
    }

    synchronized PendingAck addAck(GroupKey group, boolean shared, GroupInstance instance) {
        PendingAck ack = new PendingAck(this, group, shared, instance);
        acks.add(ack);
        openAcks++;
        return ack;
    }

    synchronized int ackCount() {
        return acks.size();
    }

    /** The receipt names an instance or a member that misses the event. */
    synchronized void addUnreachable(String id) {
        unreachable = plus(unreachable, id);
    }

    /** The receipt fails for this cause, once the others have the event. */
    synchronized void addAbsence(String cause, @Nullable GroupInstance instance) {
        absences = plus(absences, cause);
        absentIds = instance == null ? absentIds : plus(absentIds, instance.id());
    }

    /** Adds a copy to a pending ack. Returns null if the ack needs none, or the instance has already been given this event. */
    synchronized PendingAck.@Nullable Copy addCopy(PendingAck ack, GroupInstance instance, boolean toRelay) {
        boolean given = toRelay ? ack.hasTried(instance) : acks.stream().anyMatch(each -> each.hasTried(instance));
        return settled || ack.outcome() != null || given ? null : ack.addCopy(instance, toRelay);
    }

    synchronized boolean hasTried(PendingAck ack, GroupInstance instance) {
        return ack.hasTried(instance);
    }

    synchronized GroupInstance instanceOf(PendingAck ack) {
        return ack.instance();
    }

    synchronized void oweTo(PendingAck ack, GroupInstance instance) {
        ack.oweTo(instance);
    }

    /** The pending acks that have no open copy at a reachable instance, and so need another choice. */
    synchronized List<PendingAck> strandedAcks() {
        return acks.stream()
                .filter(ack -> !settled && ack.outcome() == null && !ack.isHeld() && !ack.isHopeful())
                .toList();
    }

    /** Marks a pending ack as held, and returns false if it has ended, is held already or has a copy on its way. */
    synchronized boolean hold(PendingAck ack) {
        boolean free = !settled && ack.outcome() == null && !ack.isHeld() && !ack.isHopeful();
        if (free) {
            ack.setHeld(true);
        }
        return free;
    }

    /** Marks a group's pending ack as held, and returns it, unless it has an open copy at an instance that may keep it. */
    synchronized @Nullable PendingAck holdUnlessKept(GroupKey group, Predicate<GroupInstance> keeps) {
        for (PendingAck ack : acks) {
            if (!settled
                    && ack.group().equals(group)
                    && ack.isShared()
                    && ack.outcome() == null
                    && !ack.isHeld()
                    && !ack.hasOpenCopyAt(keeps)) {
                ack.setHeld(true);
                return ack;
            }
        }
        return null;
    }

    /** Ends the holding with a copy to an instance. Returns null if the ack needs none, or the instance has one. */
    synchronized PendingAck.@Nullable Copy release(PendingAck ack, GroupInstance instance) {
        ack.setHeld(false);
        if (settled || ack.outcome() != null || ack.hasOpenCopyAt(instance::equals)) {
            return null;
        }
        ack.copies().removeIf(copy -> copy.ended);
        return ack.addCopy(instance, false);
    }

    /** Ends the holding without a copy. The ack then waits as any does whose group has no reachable instance. */
    void strand(PendingAck ack) {
        synchronized (this) {
            ack.setHeld(false);
        }
        pendingPublishes.reconsider();
    }

    /** Ends a held ack that nobody will confirm. With a cause, that fails the receipt. */
    void waive(PendingAck ack, @Nullable String cause) {
        synchronized (this) {
            if (settled || ack.outcome() != null) {
                return;
            }
            if (cause != null) {
                addAbsence("Group " + ack.group().name() + " did not get it: " + cause, null);
            }
            if (!end(ack, MISSED)) {
                return;
            }
        }
        settle("");
    }

    synchronized boolean wasRefused(PendingAck ack) {
        return hasHadCopy(ack) && ack.copies().stream().allMatch(copy -> copy.refused);
    }

    synchronized boolean hasOpenCopyAt(GroupInstance instance) {
        return acks.stream().anyMatch(ack -> ack.hasOpenCopyAt(instance::equals));
    }

    synchronized boolean hasHadCopy(PendingAck ack) {
        return !ack.copies().isEmpty();
    }

    synchronized boolean isHopeful() {
        return acks.stream().anyMatch(PendingAck::isHopeful);
    }

    /** Whether a topic's binding has yet to confirm. */
    synchronized boolean awaitsBinding() {
        return acks.stream().anyMatch(ack -> ack.isBinding() && ack.outcome() == null);
    }

    /** Gives up the optional pending acks whose time is up. */
    void stopWaiting(long now) {
        boolean last = false;
        synchronized (this) {
            for (PendingAck ack : acks) {
                if (!settled && ack.hasWaitedInVain(now)) {
                    addUnreachable(ack.instance().id());
                    last = end(ack, MISSED);
                }
            }
        }
        if (last) {
            settle("");
        }
    }

    /** Ends a pending ack that has no instance left to wait for, unless one of its copies is still open. */
    void giveUp(PendingAck ack, String why) {
        synchronized (this) {
            if (settled || ack.outcome() != null || ack.isHeld() || ack.hasOpenCopy()) {
                return;
            }
            if (ack.isOptional()) {
                endedGroups = plus(endedGroups, ack.group().name());
            }
            if (!end(ack, ack.isOptional() ? MISSED : new DeliveryOutcome(DeliveryOutcome.Kind.UNKNOWN, 0, why))) {
                return;
            }
        }
        settle("");
    }

    void onOutcome(PendingAck ack, PendingAck.Copy copy, DeliveryOutcome outcome) {
        // A data change is kept until some instance has handled it, so a failure is only a reason to ask another.
        boolean gone = outcome.kind() == DeliveryOutcome.Kind.GONE
                || (ack.group().data() && outcome.kind() == DeliveryOutcome.Kind.FAILED);
        synchronized (this) {
            copy.ended = true;
            copy.refused = gone && !outcome.equals(DeliveryOutcome.GONE);
            if (settled || ack.outcome() != null) {
                return;
            }
            if (!gone && !end(ack, outcome)) {
                return;
            }
        }
        if (gone) {
            pendingPublishes.reconsider();
        } else {
            settle("");
        }
    }

    /** Ends the publish now. An ack that is still pending makes the outcome unknown, for the given reason. */
    void settle(String why) {
        Result result;
        List<Outlet> leftBehind = new ArrayList<>(0);
        synchronized (this) {
            if (settled) {
                return;
            }
            settled = true;
            result = result(why);
            for (PendingAck ack : acks) {
                for (PendingAck.Copy copy : ack.copies()) {
                    if (!copy.ended) {
                        leftBehind.add(copy.outlet);
                    }
                }
            }
        }
        pendingPublishes.remove(this, leftBehind);
        whenSettled.accept(result);
    }

    /** Ends a pending ack, and returns whether it was the last one. */
    private boolean end(PendingAck ack, DeliveryOutcome outcome) {
        ack.end(outcome);
        return --openAcks == 0;
    }

    private Result result(String why) {
        int heard = 0;
        List<PendingAck> unheard = new ArrayList<>(0);
        for (PendingAck ack : acks) {
            DeliveryOutcome outcome = ack.outcome();
            if (outcome != null && outcome.kind() == DeliveryOutcome.Kind.HEARD) {
                heard += outcome.instances();
            } else {
                unheard.add(ack);
            }
        }
        if (!unheard.isEmpty() || !absences.isEmpty()) {
            return failure(unheard, why);
        }
        return new Result(
                heard == 1 ? DeliveryOutcome.HEARD : new DeliveryOutcome(DeliveryOutcome.Kind.HEARD, heard, ""),
                List.of(),
                unreachable,
                endedGroups,
                false);
    }

    private Result failure(List<PendingAck> unheard, String why) {
        Set<DeliveryOutcome.Kind> kinds = EnumSet.noneOf(DeliveryOutcome.Kind.class);
        List<String> ids = new ArrayList<>(absentIds);
        List<String> causes = new ArrayList<>(absences);
        for (PendingAck ack : unheard) {
            DeliveryOutcome outcome = Objects.requireNonNullElse(
                    ack.outcome(), new DeliveryOutcome(DeliveryOutcome.Kind.UNKNOWN, 0, why));
            kinds.add(outcome.kind());
            if (ack.isHeld()) {
                causes.add("Group " + ack.group().name() + " had no instance ready for it: " + outcome.detail());
                continue;
            }
            ids.add(ack.instance().id());
            causes.add(
                    ack.instance().id() + " of group " + ack.group().name() + " did not confirm: " + outcome.detail());
        }
        // Report UNENCODABLE first, which the publisher can fix, and then UNKNOWN, which leaves it least sure.
        DeliveryOutcome.Kind kind = Stream.of(DeliveryOutcome.Kind.UNENCODABLE, DeliveryOutcome.Kind.UNKNOWN)
                .filter(kinds::contains)
                .findFirst()
                .orElse(DeliveryOutcome.Kind.FAILED);
        return new Result(
                new DeliveryOutcome(kind, 0, String.join("; ", causes)),
                ids,
                unreachable,
                endedGroups,
                unheard.isEmpty());
    }

    private static List<String> plus(List<String> items, String item) {
        return Stream.concat(items.stream(), Stream.of(item)).toList();
    }
}

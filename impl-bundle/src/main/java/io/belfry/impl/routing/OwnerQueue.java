package io.belfry.impl.routing;

import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.model.internal.BrokerEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Routes a group's events to their owners, and holds back those whose owner is changing until the handover has
 * settled. A publisher takes no lock while nothing changes. Safe for any thread.
 */
public final class OwnerQueue implements GroupQueue {
    private final GroupKey key;
    private final GroupQueues queues;
    private final ClaimTable claims = new ClaimTable();

    /** What lets more through is published only after the held events that it lets through have gone. */
    private volatile OwnerChanges changes = OwnerChanges.startingFrom(new Ownership(null, Set.of(), claims));

    // Guarded by this.
    private final HeldCopies held = new HeldCopies();

    /** The paused instances, each with the changes that it has yet to be flushed for. */
    private final Map<GroupInstance, Losses> paused = new LinkedHashMap<>();

    /** This member's instances that may have lost keys, by number, each with the first and the last such change. */
    private final Map<Long, Losses> localLosses = new LinkedHashMap<>();

    /** The members whose instances have been unreachable, each with the age of the youngest. */
    private final Map<String, Long> away = new HashMap<>();

    /** The change by which such an instance last came back, by its member. */
    private final Map<String, Long> returns = new HashMap<>();

    private boolean requeueDue;

    private record Losses(long first, long last) {
        Losses until(Losses later) {
            return new Losses(first, later.last);
        }
    }

    OwnerQueue(GroupKey key, GroupQueues queues) {
        this.key = key;
        this.queues = queues;
    }

    public GroupKey key() {
        return key;
    }

    public Ownership current() {
        return changes.current();
    }

    public boolean isSettled() {
        return changes.isSettled();
    }

    public long settled() {
        return changes.settled();
    }

    /** Whether an instance owns an event, and no unsettled change has moved it. */
    public boolean staysWith(GroupInstance instance, BrokerEvent event) {
        return changes.keeps(event, instance, claims);
    }

    public synchronized int heldCount() {
        return held.size();
    }

    @Override
    public synchronized void offer(HeldCopy copy) {
        BrokerEvent event = copy.event();
        if (event != null && !place(copy, event, changes)) {
            held.add(copy);
        }
    }

    /**
     * Takes back an event that its owner has not handled. It goes again at the next tick or step of a handover.
     *
     * @param mark marks it as held, or returns false. It runs under this lock, since {@link #flush} passes over a marked event, and
     *     later ones would overtake it if it were not here yet.
     */
    public synchronized void takeBack(HeldCopy copy, BooleanSupplier mark) {
        if (mark.getAsBoolean()) {
            held.addEarlier(copy);
        }
    }

    /** Gives the present instances a change's number if they lack one, and returns the latest number. */
    public synchronized long review() {
        OwnerChanges now = changes;
        if (!now.numbered().equals(now.current())) {
            long change = queues.nextChange();
            for (GroupInstance loser : now.numbered().losersTo(now.current())) {
                lose(loser, change);
                if (!loser.isReachable()) {
                    away.merge(loser.member(), loser.entry().since(), Math::max);
                }
            }
            Set<GroupInstance> known = Set.copyOf(now.numbered().instances());
            now.current().instances().stream()
                    .filter(each -> !known.contains(each))
                    .forEach(each -> join(each, change));
            requeueDue = true;
            publish(now.withStep(change).withPaused(paused.keySet()));
        }
        return changes.latest();
    }

    /** The ownership of the last change that has a number. */
    public Ownership numbered() {
        return changes.numbered();
    }

    /** The unsettled change by which a member's instances came back after others had their keys, or 0. */
    public synchronized long returnOf(String member) {
        long change = returns.getOrDefault(member, 0L);
        return change > changes.settled() ? change : 0;
    }

    /** Makes a change that moves no key. */
    public synchronized void touch() {
        changes = changes.withClaim(queues.nextChange());
    }

    /** The paused instances, each with the last change that it has yet to be flushed for. */
    public synchronized Map<GroupInstance, Long> paused() {
        Map<GroupInstance, Long> last = new LinkedHashMap<>();
        paused.forEach((instance, losses) -> last.put(instance, losses.last));
        return last;
    }

    /**
     * Lets paused instances go on that are done up to a change, unless they have lost more since, and takes back the events that they or earlier owners have left. Returns the last
     * change whose old owners have nothing more to expect from this member.
     */
    public synchronized long flush(Map<GroupInstance, Long> done, StrandedCopies stranded) {
        done.forEach((instance, change) -> paused.computeIfPresent(
                instance, (unused, losses) -> losses.last == change ? null : new Losses(change + 1, losses.last)));
        if (requeueDue || !done.isEmpty()) {
            requeueDue = false;
            Ownership now = changes.numbered();
            if (now.policy().hasOwners()) {
                stranded.takeStranded(
                                key,
                                (instance, event) ->
                                        paused.containsKey(instance) || instance.equals(now.ownerOf(event)))
                        .forEach(held::addEarlier);
            }
            publish(changes.withPaused(paused.keySet()));
        }
        return paused.values().stream()
                .mapToLong(losses -> losses.first - 1)
                .min()
                .orElse(changes.latest());
    }

    /** The numbers of this member's instances that may have lost keys up to a change, and have not been named for it. */
    public synchronized List<Long> takeLocalLosers(long change) {
        List<Long> numbers = localLosses.entrySet().stream()
                .filter(each -> each.getValue().first <= change)
                .map(Map.Entry::getKey)
                .toList();
        localLosses.values().removeIf(losses -> losses.last <= change);
        return numbers;
    }

    /** The last change up to a number at which a handover can stop. */
    public long stopAtOrBefore(long change) {
        return changes.stopAtOrBefore(change);
    }

    /** The ownership as of one unsettled change, and each later one up to another. */
    public List<Ownership> between(long from, long to) {
        return changes.between(from, to);
    }

    /** The new owners up to this change are ready, so their events go. */
    public synchronized void settle(long change) {
        publish(changes.settledUpTo(change));
    }

    /** Returns false if the event has no owner. */
    boolean route(Group group, BrokerEvent event, Choice choice) {
        OwnerChanges now = changes;
        GroupInstance owner = now.current().ownerOf(event);
        if (owner == null) {
            return false;
        }

        // A change is published before its losers are looked at, so either this sees the change or that sees this.
        owner.enter();
        if (now.lets(event, owner, claims) && isCurrent(now)) {
            choice.takeEntered(group, owner);
        } else {
            owner.leave();
            choice.hold(group, owner, this);
        }
        return true;
    }

    /** Takes the group's instances, or null if it has none, and the members that are reachable. */
    synchronized void follow(@Nullable Group group, Set<String> usable) {
        changes = changes.withCurrent(new Ownership(group, usable, claims));
    }

    @Override
    public Outlet outletFor(GroupInstance instance) {
        return instance.holding(this, queues);
    }

    boolean isClaimed(String claimed) {
        return claims.winnerOf(claimed) != null;
    }

    /** Sets an instance's claim, or with a stamp of 0 removes it. Returns the instances here whose claims it has outbid. */
    synchronized List<GroupInstance> claim(GroupInstance instance, String claimed, long stamp) {
        long change = queues.nextChange();
        ClaimTable.Claim before = claims.winnerOf(claimed);
        claims.set(claimed, instance, stamp, change);
        ClaimTable.Claim after = claims.winnerOf(claimed);
        if (before == null ? after != null : after == null || after.change() == change) {
            boolean pauses = before != null && !paused.containsKey(before.instance());
            if (before != null) {
                lose(before.instance(), change);
                queues.observerOf(before.instance()).ifPresent(observer -> observer.lost(claimed, change));
            }
            if (after != null) {
                queues.observerOf(after.instance()).ifPresent(observer -> observer.won(claimed, after.stamp(), change));
            }
            changes = (pauses ? changes.withPaused(paused.keySet()) : changes).withClaim(change);
        }
        List<GroupInstance> outbid = new ArrayList<>(0);
        for (ClaimTable.Claim each = after == null ? null : after.next(); each != null; each = each.next()) {
            if (each.instance().isLocal()) {
                outbid.add(each.instance());
            }
        }
        return outbid;
    }

    /** Sends the events that were taken back, and ends those that have waited too long. */
    synchronized void tick() {
        publish(changes);
    }

    synchronized void close() {
        held.removeIf((copy, event) -> {
            copy.abandon();
            return true;
        });
    }

    /** Whether a held event waits for a handover, and not for an owner that may never come. */
    synchronized boolean awaitsHandover() {
        return held.size() > 0 && !changes.isSettled();
    }

    @SuppressWarnings("ReferenceEquality") // Any change makes a new one.
    private boolean isCurrent(OwnerChanges seen) {
        return seen == changes;
    }

    private void publish(OwnerChanges next) {
        held.removeIf((copy, event) -> place(copy, event, next));
        changes = next;
    }

    /** Returns false if the copy has to wait. */
    private boolean place(HeldCopy copy, BrokerEvent event, OwnerChanges now) {
        Ownership ownership = now.current();
        GroupInstance owner = ownership.ownerOf(event);
        if (!now.lets(event, owner, claims)) {
            if (owner != null) {
                copy.waitFor(owner);
            }
            return false;
        }
        if (owner != null) {
            copy.sendTo(owner);
            return true;
        }
        switch (ownership.lackOf(event)) {
            case ABSENT -> copy.abandon();
            case FILTERED -> copy.skip();
            case UNCLAIMED -> {
                return expire(copy, ownership.policy(), event);
            }
        }
        return true;
    }

    /** An at-most-once event waits for a lease, which somebody is about to take, and not for a claim. */
    private boolean expire(HeldCopy copy, Policy policy, BrokerEvent event) {
        long now = queues.nanoTime();
        if (policy.kind() == Policy.Kind.EXCLUSIVE) {
            boolean overdue = now - copy.since() >= queues.absenceLimitNanos();
            if (overdue) {
                copy.expire("no instance that can be reached holds its lease");
            }
            return overdue;
        }
        String claimed = policy.claimKey(event);
        ClaimTable.Claim away = claims.winnerOf(claimed);
        long waited =
                Math.max(now - copy.since(), away == null ? 0 : away.instance().absentNanos(now));
        if (claimed == null || !SubscriptionEntry.isClaimable(claimed)) {
            copy.expire("the event has no key for " + policy.word() + " that can be claimed");
        } else if (!copy.isReliable() || waited >= queues.absenceLimitNanos()) {
            copy.expire(
                    away == null
                            ? "no instance has claimed its key"
                            : away.instance().id() + " has claimed its key, and cannot be reached");
        } else {
            return false;
        }
        return true;
    }

    private void join(GroupInstance instance, long change) {
        if (instance.entry().since() <= away.getOrDefault(instance.member(), -1L)) {
            returns.put(instance.member(), change);
        }
        // It may still have events from before it went.
        if (!instance.isDrained()) {
            pause(instance, change);
        }
    }

    private void lose(GroupInstance loser, long change) {
        pause(loser, change);
        if (loser.isLocal()) {
            localLosses.merge(loser.entry().number(), new Losses(change, change), Losses::until);
        }
    }

    private void pause(GroupInstance instance, long change) {
        paused.merge(instance, new Losses(change, change), Losses::until);
    }
}

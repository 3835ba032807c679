package io.belfry.impl.handover;

import static java.util.Objects.requireNonNull;

import io.belfry.impl.delivery.Inbox;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.impl.internal.ChangeRouter;
import io.belfry.impl.internal.OwnerListeners;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.OwnerQueue;
import io.belfry.impl.routing.Ownership;
import io.belfry.impl.routing.Policy;
import io.belfry.model.internal.BrokerEvent;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** An instance on this member under a policy with owners, as handovers and its own listener's thread see it. Safe for any thread. */
public final class KeyedOwner {
    private static final long BORROWING_NANOS = TimeUnit.SECONDS.toNanos(2);

    private record Target(long change, List<Ownership> ownerships) {}

    private final HandoverContext context;
    private final GroupKey group;
    private final long number;
    private final Inbox inbox;

    /** Whether it gets data changes from its own replica. They form a chain, from which none may be taken. */
    private final boolean chained;

    /** Whether what it fails goes to another instance, as data changes under {@code by-key} do. */
    private final boolean lends;

    /** Null if nothing depends on what it has been told. */
    private final @Nullable OwnedKeys keys;

    private final @Nullable ClaimedShare claims;
    private final @Nullable LeaseHolder lease;

    // At most one chore of each kind is queued, and it goes as far as has been asked by the time that it runs.
    private final AtomicReference<@Nullable Target> toLose = new AtomicReference<>();
    private final AtomicReference<@Nullable Target> toGain = new AtomicReference<>();
    private final AtomicBoolean restarts = new AtomicBoolean();
    private volatile long lostAsked;
    private volatile long lostTold;

    /** Whether a handover has gone on without it, so that its queue may hold events of keys that have left. */
    private volatile boolean passedOver;

    /** Whether its queue may hold events of a member that has gone, and so cannot say when they are finished. */
    private volatile boolean orphans;

    private volatile boolean closed;

    // For the coordinator's thread.
    private long turn = -1;
    private long turnSince;

    KeyedOwner(
            HandoverContext context,
            GroupKey group,
            long number,
            Policy policy,
            Inbox inbox,
            OwnerListeners listeners,
            LeaseHolder.Source leases) {
        this.context = context;
        this.group = group;
        this.number = number;
        this.inbox = inbox;
        chained = group.data() && policy.key() == null;
        lends = group.data() && policy.kind() == Policy.Kind.BY_KEY;
        boolean exclusive = policy.kind() == Policy.Kind.EXCLUSIVE;
        boolean told = exclusive || !listeners.equals(OwnerListeners.NONE);
        claims = told && policy.followsClaims() ? new ClaimedShare() : null;
        keys = told
                ? new OwnedKeys(
                        SubscriptionEntry.idOf(context.self(), number),
                        policy,
                        claims == null ? new HashedShare(number) : claims,
                        listeners,
                        context.facilities().warnings(),
                        context.pendingPublishes()::reconsider)
                : null;
        lease = exclusive
                ? new LeaseHolder(context, group, number, leases, () -> inbox.run(this::checkLease, false))
                : null;
        context.routes().queues().observe(number, claims);
        if (keys != null) {
            inbox.setFarewell(this::farewell);
        }
    }

    /**
     * Called on the listener's thread before each event.
     *
     * @throws ChangeRouter.Declined if the event must go to another instance
     */
    public void admit(BrokerEvent event) {
        if (passedOver && isOwnedElsewhere(event)) {
            throw new ChangeRouter.Declined();
        }
        if (lease != null) {
            // A publisher that has passed this member over does not wait for the activation. The lease alone makes it
            // safe.
            if (!checkLease()) {
                owners().ifPresent(queue -> gain(new Target(Long.MAX_VALUE, List.of(queue.current()))));
            }
            if (activeTerm() == 0) {
                throw new ChangeRouter.Declined();
            }
        } else if (keys != null && keys.borrowKeyOf(event)) {
            context.facilities().platform().schedule(() -> inbox.run(keys::giveBack, false), BORROWING_NANOS);
        }
    }

    /** Called on the listener's thread when it has finished an event, has failed it, or could not read it. */
    public void afterEvent(BrokerEvent event, boolean handled) {
        if (keys != null && lends) {
            keys.giveBackKeyOf(event);
            if (!handled) {
                keys.lendKeyOf(event);
            }
        }
    }

    /** Zero if it has been told that it is not active, or its lease has run out. Otherwise its fencing token, or 1. */
    public long activeTerm() {
        if (keys != null && !keys.isActive()) {
            return 0;
        }
        if (lease == null) {
            return 1;
        }
        long token = requireNonNull(claims).stamp();
        return lease.holds(token) ? token : 0;
    }

    /** Its inbox has closed. It stays in handovers until its listener has returned. */
    public void close() {
        closed = true;
        context.routes().queues().observe(number, null);
        if (lease != null) {
            lease.stopRenewing();
        }
    }

    /** No call starts after this. */
    public void silence() {
        inbox.setFarewell(null);
        if (keys != null) {
            keys.forgetListeners();
        }
    }

    long number() {
        return number;
    }

    @Nullable
    LeaseHolder lease() {
        return lease;
    }

    /** Has it hear what it has lost up to a change. No event of those keys is queued, unless it came without credit. */
    void lose(long change, List<Ownership> ownerships) {
        boolean afterQueued = chained || inbox.isShedding() || orphans;
        if (keys != null || afterQueued) {
            lostAsked = change;
            if (toLose.getAndSet(new Target(change, ownerships)) == null) {
                orphans = false;
                inbox.run(this::tellLoss, afterQueued);
            }
        }
    }

    boolean hasLost() {
        return closed ? isFinished() : lostTold >= lostAsked;
    }

    /** Its next loss waits for all that is queued. */
    void onMemberLost() {
        orphans = true;
    }

    /** Has it hear what it has gained before any later event. With {@code restart}, it first loses all that it has. */
    void gain(long change, List<Ownership> ownerships, boolean restart) {
        if (restart) {
            restarts.set(true);
        }
        if (keys != null && toGain.getAndSet(new Target(change, ownerships)) == null) {
            inbox.run(this::tellGain, false);
        }
    }

    /** Whether its listener has been at one thing for the absence limit. From then on a handover goes on without it. */
    boolean checkBlocked() {
        long now = inbox.turn();
        if (now != turn || now < 0) {
            turn = now;
            turnSince = context.now();
        }
        boolean blocked = context.now() - turnSince >= context.absenceLimit();

        if (blocked && !chained) {
            passedOver = true;
        }
        return blocked;
    }

    /** Returns false once it has closed and its listener has returned. */
    boolean tick() {
        if (passedOver
                && inbox.turn() < 0
                && owners().map(OwnerQueue::isSettled).orElse(true)) {
            passedOver = false;
        }
        boolean finished = isFinished();
        if (lease != null) {
            if (finished) {
                lease.end();
            } else {
                lease.tick();
            }
        }
        return !finished;
    }

    private boolean isFinished() {
        return closed && inbox.turn() < 0;
    }

    private boolean isOwnedElsewhere(BrokerEvent event) {
        GroupInstance owner =
                owners().map(queue -> queue.current().ownerOf(event)).orElse(null);
        return owner == null || !owner.isLocal() || owner.entry().number() != number;
    }

    private Optional<OwnerQueue> owners() {
        return Optional.ofNullable(context.routes().queues().ownersOf(group));
    }

    private void tellLoss() {
        Target target = requireNonNull(toLose.getAndSet(null));
        if (keys != null) {
            keys.lose(target.change(), target.ownerships());
        }
        lostTold = target.change();
        context.wake().accept(group);
    }

    private void tellGain() {
        Target target = requireNonNull(toGain.getAndSet(null));
        if (restarts.getAndSet(false)) {
            requireNonNull(keys).loseAll();
        }
        gain(target);
    }

    private void gain(Target target) {
        if (lease == null || lease.holds(requireNonNull(claims).nextStamp())) {
            requireNonNull(keys).gain(target.change(), target.ownerships());
        }
    }

    /** Deactivates it if its lease has run out, and returns whether it is active. */
    private boolean checkLease() {
        boolean active = activeTerm() != 0;
        if (!active) {
            requireNonNull(keys).loseAll();
        }
        return active;
    }

    private void farewell() {
        requireNonNull(keys).loseAll();
        if (lease != null) {
            lease.end();
        }
    }
}

package io.belfry.impl.publishing;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.dispatcher.internal.link.RemoteOutlet;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.gossip.Coverage;
import io.belfry.impl.routing.Choice;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.GroupQueue;
import io.belfry.impl.routing.GroupQueues;
import io.belfry.impl.routing.OwnerQueue;
import io.belfry.impl.routing.Routing;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.runtime.internal.Facilities;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Creates a pending ack for each instance that the groups choose for a new event, and sends the first copies. For one thread. */
final class AckPlanner implements Choice {
    private record Failure(PendingAck.Copy copy, String cause) {}

    private record Held(PendingAck ack, @Nullable GroupQueue queue) {}

    private final Facilities facilities;
    private final PendingPublish pendingPublish;
    private final Routing routing;
    private final long absenceLimitNanos;
    private final long patienceNanos;
    private final List<PendingAck.Copy> copies = new ArrayList<>(2);
    private final List<Failure> failures = new ArrayList<>(0);
    private final List<GroupInstance> entered = new ArrayList<>(0);

    /** The pending acks without a copy. One that has no queue goes to that of its group's owners, if there is one. */
    private final List<Held> held = new ArrayList<>(0);

    /** The groups that already have a pending ack or a recorded absence. Filled only while there are absent instances. */
    private final Set<GroupKey> served;

    private @Nullable Fanout observers;
    private boolean waits;
    private int passedOver;
    private int filtered;

    /** Makes one that waits for an observer's full queue as long as given. */
    AckPlanner(
            Facilities facilities,
            PendingPublish pendingPublish,
            Routing routing,
            Duration absenceLimit,
            long patienceNanos) {
        this.facilities = facilities;
        this.pendingPublish = pendingPublish;
        this.routing = routing;
        this.absenceLimitNanos = absenceLimit.toNanos();
        this.patienceNanos = patienceNanos;
        this.served = routing.absent().isEmpty() ? Set.of() : new HashSet<>();
    }

    @Override
    public void take(Group group, GroupInstance instance, boolean toRelay) {
        if (group.key().observers()) {
            observers().take(group, instance, toRelay);
        } else {
            copies.add(addAck(group, instance).addCopy(instance, toRelay));
        }
    }

    @Override
    public void takeEntered(Group group, GroupInstance owner) {
        if (group.key().observers()) {
            observers().takeEntered(group, owner);
        } else {
            take(group, owner, false);
            entered.add(owner);
        }
    }

    @Override
    public void hold(Group group, GroupInstance likely, GroupQueue queue) {
        if (group.key().observers()) {
            observers().hold(group, likely, queue);
        } else {
            PendingAck ack = addAck(group, likely);
            ack.setHeld(true);
            held.add(new Held(ack, queue));
        }
    }

    @Override
    public void unclaimed(Group group, GroupInstance any, OwnerQueue queue) {
        hold(group, any, queue);
    }

    @Override
    public boolean mayWait() {
        return true;
    }

    @Override
    public void miss(Group group, GroupInstance instance, boolean toRelay) {
        if (group.key().observers()) {
            observers().miss(group, instance, toRelay);
            return;
        }
        PendingAck ack = await(group, instance);
        if (ack == null) {
            passedOver++;
            instance.outlet(false).drop(Counter.DROPPED_UNREACHABLE);
        } else if (group.policy().hasOwners()) {
            // A copy would reach the instance when it returns, out of turn if another has had the key meanwhile.
            held.add(new Held(ack, null));
        } else {
            copies.add(ack.addCopy(instance, toRelay));
            limitWait(ack);
        }
    }

    @Override
    public void fail(Group group, GroupInstance instance, String cause, @Nullable Throwable thrown) {
        RoutingCounts.selectorFailed(facilities, instance, cause, thrown);
        failures.add(new Failure(addAck(group, instance).addCopy(instance, false), cause));
    }

    @Override
    public void filtered(int instances) {
        filtered += instances;
    }

    /** Asks every group, and adds those who are owed the event though the registry lacks them. */
    void chooseAll() {
        BrokerEvent event = pendingPublish.budgeted().event();
        routing.choose(event, this);
        if (!routing.absent().isEmpty()) {
            routing.absent().route(event.kind()).groups().forEach(group -> addAbsent(group, event));
        }
        Coverage coverage = routing.coverage();
        coverage.unmet().forEach(pendingPublish::addUnreachable);
        if (coverage.state() != Coverage.State.COMPLETE) {
            pendingPublish.addAbsence(
                    "This member does not know all who listen, so the event may have missed them. " + coverage.cause(),
                    null);
        }
    }

    /** Whether a pending ack waits for an instance that is away. */
    boolean waits() {
        return waits;
    }

    void send(GroupQueues queues) {
        RoutingCounts.chosen(facilities.counters(), copies.size() + passedOver + failures.size(), filtered);
        BudgetedEvent budgeted = pendingPublish.budgeted();
        Envelopes envelopes = new Envelopes();
        for (PendingAck.Copy copy : copies) {
            if (copy.outlet.admit(budgeted, copy)) {
                if (copy.outlet instanceof RemoteOutlet remote) {
                    envelopes.add(budgeted, remote, copy);
                } else {
                    copy.outlet.pass(budgeted, copy);
                }
            }
        }
        envelopes.post(null, copies.size() == 1 && held.isEmpty() && observers == null);
        entered.forEach(GroupInstance::leave);
        for (Held each : held) {
            if (each.queue() != null) {
                each.queue().offer(new HeldAck(facilities, pendingPublish, each.ack()));
                continue;
            }
            OwnerQueue owners = queues.ownersOf(each.ack().group());
            if (owners != null && pendingPublish.hold(each.ack())) {
                owners.offer(new HeldAck(facilities, pendingPublish, each.ack()));
            }
        }
        failures.forEach(failure -> failure.copy().settle(DeliveryOutcome.failed(failure.cause())));
    }

    /** Observers get the event at most once, after the others, and have no part in its receipt. */
    void show() {
        if (observers != null) {
            observers.finish();
        }
    }

    private void addAbsent(Group group, BrokerEvent event) {
        // One that is only unreachable comes before one that has closed, since it cannot be given up.
        List<GroupInstance> wanting = group.instances().stream()
                .filter(instance -> instance.wants(event))
                .sorted(Comparator.comparing(GroupInstance::isVacant))
                .toList();
        for (GroupInstance instance : wanting) {
            PendingAck ack = group.policy().picks() && served.contains(group.key()) ? null : await(group, instance);
            if (ack != null) {
                limitWait(ack);
                if (group.policy().hasOwners()) {
                    held.add(new Held(ack, null));
                }
            }
        }
    }

    /** Adds a pending ack for an instance that is away. Past the absence limit, notes that in the receipt and returns null. */
    private @Nullable PendingAck await(Group group, GroupInstance instance) {
        long now = facilities.platform().nanoTime();
        boolean shared = group.policy().picks();
        long absentNanos = shared
                ? routing.wanting(group.key(), pendingPublish.budgeted().event())
                        .mapToLong(each -> each.absentNanos(now))
                        .min()
                        .orElse(0)
                : instance.absentNanos(now);
        if (absentNanos < absenceLimitNanos || instance.isVacant()) {
            waits = true;
            return addAck(group, instance);
        }
        if (shared) {
            serve(group);
            pendingPublish.addAbsence(
                    instance.id() + " of group " + group.key().name() + " did not get it: " + instance.member()
                            + " has been unreachable for " + TimeUnit.NANOSECONDS.toSeconds(absentNanos) + " s",
                    instance);
        } else {
            pendingPublish.addUnreachable(instance.id());
        }
        return null;
    }

    private void limitWait(PendingAck ack) {
        if (!ack.isShared() || ack.instance().isVacant()) {
            long now = facilities.platform().nanoTime();
            ack.makeOptional(now + absenceLimitNanos - ack.instance().absentNanos(now));
        }
    }

    private PendingAck addAck(Group group, GroupInstance instance) {
        serve(group);
        return pendingPublish.addAck(group.key(), group.policy().picks(), instance);
    }

    private void serve(Group group) {
        if (!routing.absent().isEmpty()) {
            served.add(group.key());
        }
    }

    private Fanout observers() {
        if (observers == null) {
            observers = new Fanout(facilities, pendingPublish.budgeted(), patienceNanos, null);
        }
        return observers;
    }
}

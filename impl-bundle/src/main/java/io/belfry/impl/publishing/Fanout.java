package io.belfry.impl.publishing;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.dispatcher.internal.flow.WaitBudget;
import io.belfry.dispatcher.internal.link.RemoteOutlet;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.routing.Choice;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupQueue;
import io.belfry.impl.routing.OwnerQueue;
import io.belfry.impl.routing.Policy;
import io.belfry.runtime.internal.Facilities;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes one at-most-once event to the instances that are chosen for it. Those with room get it first; only then does
 * the publisher wait for the others. For the publisher's thread.
 */
final class Fanout implements Choice {
    private record Full(
            Outlet outlet,
            long mark,
            boolean relay,
            @Nullable GroupInstance entered) {}

    private final Facilities facilities;
    private final BudgetedEvent budgeted;
    private final long patienceNanos;
    private final @Nullable OpenReceipt receipt;

    private @Nullable Envelopes envelopes;
    private @Nullable List<Full> full;
    private int chosen;
    private int dropped;
    private List<String> unreachable = List.of();
    private int filtered;

    /** Makes one that waits for full queues as long as given, and reports to the receipt if there is one. */
    Fanout(Facilities facilities, BudgetedEvent budgeted, long patienceNanos, @Nullable OpenReceipt receipt) {
        this.facilities = facilities;
        this.budgeted = budgeted;
        this.patienceNanos = patienceNanos;
        this.receipt = receipt;
    }

    @Override
    public void take(Group group, GroupInstance instance, boolean toRelay) {
        admit(instance.outlet(toRelay), toRelay, null);
    }

    @Override
    public void takeEntered(Group group, GroupInstance owner) {
        if (admit(owner.outlet(false), false, owner)) {
            owner.leave();
        }
    }

    @Override
    public void hold(Group group, GroupInstance likely, GroupQueue queue) {
        admit(queue.outletFor(likely), false, null);
    }

    @Override
    public void unclaimed(Group group, GroupInstance any, OwnerQueue queue) {
        if (group.policy().kind() == Policy.Kind.EXCLUSIVE) {
            hold(group, any, queue);
        } else {
            chosen++;
            dropped++;
            facilities.counters().increment(Counter.DROPPED_UNCLAIMED);
        }
    }

    @Override
    public boolean mayWait() {
        return true;
    }

    @Override
    public void miss(Group group, GroupInstance instance, boolean toRelay) {
        unreachable = unreachable.isEmpty() ? new ArrayList<>() : unreachable;
        unreachable.add(instance.id());
        instance.outlet(false).drop(Counter.DROPPED_UNREACHABLE);
    }

    @Override
    public void fail(Group group, GroupInstance instance, String cause, @Nullable Throwable thrown) {
        chosen++;
        dropped++;
        RoutingCounts.selectorFailed(facilities, instance, cause, thrown);
    }

    @Override
    public void filtered(int instances) {
        filtered += instances;
    }

    /** Sends what is collected and waits for the full queues. Returns whether no chosen instance lost the event. */
    boolean finish() {
        RoutingCounts.chosen(facilities.counters(), chosen + unreachable.size(), filtered);
        post();
        if (full != null) {
            awaitRoom(full);
        }
        if (receipt != null) {
            receipt.routed(chosen, dropped, List.copyOf(unreachable));
        }
        return dropped == 0;
    }

    boolean choseNobody() {
        return chosen == 0;
    }

    /** Returns false if the queue is full, and so will be waited for. */
    private boolean admit(Outlet outlet, boolean relay, @Nullable GroupInstance entered) {
        chosen++;
        Outlet.Admission admission = outlet.admit(budgeted, patienceNanos > 0);
        if (admission != Outlet.Admission.FULL) {
            settle(outlet, admission);
            return true;
        }
        if (full == null) {
            full = new ArrayList<>();
        }
        full.add(new Full(outlet, outlet.halfway(), relay, entered));
        return false;
    }

    private void awaitRoom(List<Full> queues) {
        WaitBudget patience = new WaitBudget(facilities.platform(), patienceNanos);
        // A relay may itself be waiting out a slow instance, and must not be taken for slow because of that.
        WaitBudget withRelays = new WaitBudget(facilities.platform(), 2 * patienceNanos);
        for (Full queue : queues) {
            settle(
                    queue.outlet(),
                    queue.outlet().awaitRoom(budgeted, queue.mark(), queue.relay() ? withRelays : patience));
            post();
            if (queue.entered() != null) {
                queue.entered().leave();
            }
        }
    }

    private void settle(Outlet outlet, Outlet.Admission admission) {
        if (admission == Outlet.Admission.DROPPED) {
            dropped++;
        } else if (admission == Outlet.Admission.TAKEN) {
            if (outlet instanceof RemoteOutlet remote) {
                if (envelopes == null) {
                    envelopes = new Envelopes();
                }
                envelopes.add(budgeted, remote, null);
            } else {
                outlet.pass(budgeted, null);
            }
        }
    }

    private void post() {
        if (envelopes != null) {
            if (receipt != null) {
                receipt.expect(envelopes.count());
            }
            envelopes.post(receipt, full == null);
        }
    }
}

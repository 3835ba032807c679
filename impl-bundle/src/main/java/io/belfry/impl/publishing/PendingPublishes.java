package io.belfry.impl.publishing;

import io.belfry.api.Priority;
import io.belfry.dispatcher.internal.flow.Credit;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.dispatcher.internal.flow.WaitBudget;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.gossip.Coverage;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.GroupQueues;
import io.belfry.impl.routing.HeldCopy;
import io.belfry.impl.routing.OwnerQueue;
import io.belfry.impl.routing.Policy;
import io.belfry.impl.routing.Routing;
import io.belfry.impl.routing.StrandedCopies;
import io.belfry.impl.settings.Settings;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.MemoryBudget;
import io.belfry.runtime.internal.Platform;
import io.belfry.runtime.internal.SerialTask;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The at-least-once events that this member has yet to see confirmed, within a budget of bytes. Safe for any thread. */
public final class PendingPublishes implements StrandedCopies {
    /** What the bookkeeping for one event takes of the heap. */
    private static final int OVERHEAD_BYTES = 512;

    /** The same for each further instance that is to confirm it. */
    private static final int ACK_BYTES = 192;

    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Facilities facilities;
    private final Supplier<Settings> settings;
    private final Supplier<Routing> routing;
    private final GroupQueues queues;
    private final SerialTask reconsidering;
    private final Credit budget = new Credit();

    /** The part of the budget that data changes take. They can wait for a day, so they do not count against the limit for events. */
    private final Credit references = new Credit();

    /** What the events of each type take of the budget. */
    private final Map<String, Long> bytesByType = new ConcurrentHashMap<>();

    private final AtomicLong changes = new AtomicLong();

    private final PendingPublishList pending = new PendingPublishList();
    private final Set<Outlet> toSweep = new LinkedHashSet<>();
    private volatile boolean closed;

    /** The last deadline of an event that was published while somebody was away. */
    private volatile long waitsUntil;

    public PendingPublishes(
            Facilities facilities, Supplier<Settings> settings, Supplier<Routing> routing, GroupQueues queues) {
        this.queues = queues;
        this.facilities = facilities;
        this.settings = settings;
        this.routing = routing;
        this.waitsUntil = facilities.platform().nanoTime();
        // On the listeners' threads, since choosing again may run an application's selector.
        this.reconsidering = new SerialTask(facilities.platform().listeners(), this::chooseAgain);
    }

    /** Looks again for pending acks that need another instance, after a change of the routing or of a link. */
    public void reconsider() {
        changes.incrementAndGet();
        if (budget.used() > 0) {
            reconsidering.signal();
        }
    }

    /** Fails the receipts whose deadline has passed, and frees the copies that nobody wants any more. */
    public void tick() {
        long now = facilities.platform().nanoTime();
        for (PendingPublish pendingPublish :
                select(each -> now - each.budgeted().deadline() >= 0)) {
            pendingPublish.settle("the deadline passed");
        }
        if (now - waitsUntil <= 0) {
            select(each -> true).forEach(pendingPublish -> pendingPublish.stopWaiting(now));
        }
        List<Outlet> outlets;
        synchronized (this) {
            outlets = List.copyOf(toSweep);
            toSweep.clear();
        }
        outlets.forEach(Outlet::sweep);
    }

    /** Whether some confirmation can still come. */
    public boolean isHopeful() {
        return select(each -> true).stream().anyMatch(PendingPublish::isHopeful);
    }

    /** How often something has changed that bears on who can be chosen. */
    public long changes() {
        return changes.get();
    }

    /**
     * Sends the reference to a data change to one group, unless such references already take the most that may be pending.
     * They go however short memory is, since their confirmation is what frees old trees. {@code whenSettled} must not block.
     */
    public boolean tryShip(BudgetedEvent budgeted, Group group, Consumer<DeliveryOutcome> whenSettled) {
        if (!references.tryTake(weight(budgeted), maxBytes())) {
            return false;
        }
        budget.take(weight(budgeted));
        draw(budgeted);
        ship(budgeted, routing.get(), 0, planner -> group.choose(budgeted.event(), planner), result -> {
            references.release(weight(budgeted));
            whenSettled.accept(result.outcome());
        });
        return true;
    }

    @Override
    public List<HeldCopy> takeStranded(GroupKey group, BiPredicate<GroupInstance, BrokerEvent> keeps) {
        List<HeldCopy> stranded = new ArrayList<>();
        for (PendingPublish pendingPublish : select(each -> true)) {
            PendingAck ack = pendingPublish.holdUnlessKept(
                    group,
                    instance -> keeps.test(instance, pendingPublish.budgeted().event()));
            if (ack != null) {
                stranded.add(new HeldAck(facilities, pendingPublish, ack));
            }
        }
        return stranded;
    }

    /** How many unconfirmed events that pass a test have an open copy at an instance. */
    public int countOpenAt(GroupInstance instance, Predicate<BrokerEvent> which) {
        return (int) select(each -> true).stream()
                .filter(each -> each.hasOpenCopyAt(instance)
                        && which.test(each.budgeted().event()))
                .count();
    }

    public long pendingBytes() {
        return budget.used();
    }

    public void close() {
        closed = true;
        budget.wake();
        select(each -> true).forEach(pendingPublish -> pendingPublish.settle("the broker stopped"));
    }

    /**
     * Reserves an event's bytes, waiting until its deadline if allowed. HIGH may exceed the limit by an eighth. Each type may also exceed
     * it by an eighth less what it holds, so that a type stuck behind a stalled listener blocks no other.
     */
    boolean reserve(BudgetedEvent budgeted, boolean mayWait) {
        Platform platform = facilities.platform();
        while (true) {
            long room = room();
            long own = bytesByType.getOrDefault(budgeted.event().eventType(), 0L);
            long allowed = references.used()
                    + room
                    + Math.max(0, room / 8 - own)
                    + (budgeted.priority() == Priority.HIGH ? room / 8 : 0);
            boolean fits = budgeted.fits();
            if (fits && budget.tryTake(weight(budgeted), allowed)) {
                draw(budgeted);
                return true;
            }
            long left = budgeted.deadline() - platform.nanoTime();
            if (!mayWait || closed || left <= 0 || Thread.currentThread().isInterrupted()) {
                return false;
            }
            // Wait for up to a sixteenth to be free, so that a busy publisher does not wake for every confirmation.
            long mark =
                    fits ? budget.markLeaving(allowed - Math.max(1, Math.min(allowed / 16, own / 2))) : Long.MAX_VALUE;
            budget.await(mark, new WaitBudget(platform, Math.min(left, RECHECK_NANOS)), () -> closed);
        }
    }

    /** The setting, or half of the memory budget if that is less. */
    long maxBytes() {
        return Math.min(settings.get().pendingMaxBytes(), facilities.memory().limit() / 2);
    }

    /**
     * Sends an event whose share is {@link #reserve reserved}, and returns whether anybody is to confirm it.
     *
     * @param patienceNanos how long to wait for an observer's full queue
     * @param whenSettled runs on any thread, and must not block
     */
    boolean ship(
            BudgetedEvent budgeted,
            Routing known,
            long patienceNanos,
            Consumer<AckPlanner> choosing,
            Consumer<PendingPublish.Result> whenSettled) {
        PendingPublish pendingPublish = new PendingPublish(this, budgeted, whenSettled);
        AckPlanner planner =
                new AckPlanner(facilities, pendingPublish, known, settings.get().absenceLimit(), patienceNanos);
        long changesBefore = changes.get();
        choosing.accept(planner);
        int acks = pendingPublish.ackCount();
        if (acks > 1) {
            count(budgeted, (long) ACK_BYTES * (acks - 1));
            budget.take(ACK_BYTES * (acks - 1));
            facilities.memory().take((long) ACK_BYTES * (acks - 1));
        }
        boolean anybody = acks > 0;
        if (anybody) {
            synchronized (this) {
                pending.add(pendingPublish);
                if (planner.waits() && budgeted.deadline() - waitsUntil > 0) {
                    waitsUntil = budgeted.deadline();
                }
            }
        }
        planner.send(queues);
        if (!anybody || closed) {
            pendingPublish.settle("the broker stopped");
        } else if (changes.get() != changesBefore || !known.equals(routing.get())) {
            // The routing changed meanwhile, and the reassignment that this triggered may have missed this event.
            reconsidering.signal();
        }
        planner.show();
        return anybody;
    }

    /** Gives back the share of an event that was not sent. */
    void release(BudgetedEvent budgeted) {
        release(budgeted, 0);
    }

    /**
     * The limit on pending bytes now. It shrinks when memory is short, but not below a sixteenth of {@link #maxBytes}, so that one event
     * waiting for a stalled listener does not block all others.
     */
    private long room() {
        return MemoryBudget.narrow(
                maxBytes(),
                Math.max(MemoryBudget.WHOLE / 16, facilities.memory().share()));
    }

    private void draw(BudgetedEvent budgeted) {
        count(budgeted, weight(budgeted));
        budgeted.hold();
        facilities.memory().take(OVERHEAD_BYTES);
    }

    private void release(BudgetedEvent budgeted, int acks) {
        long ofAcks = (long) ACK_BYTES * Math.max(0, acks - 1);
        budgeted.release();
        facilities.memory().release(OVERHEAD_BYTES + ofAcks);
        count(budgeted, -(weight(budgeted) + ofAcks));
        budget.release(weight(budgeted) + ofAcks);
    }

    private void count(BudgetedEvent budgeted, long bytes) {
        bytesByType.merge(budgeted.event().eventType(), bytes, (had, more) -> had + more == 0 ? null : had + more);
    }

    /** Whether an event is on its way to a topic's binding. */
    boolean awaitsBinding() {
        return select(each -> true).stream().anyMatch(PendingPublish::awaitsBinding);
    }

    void remove(PendingPublish pendingPublish, List<Outlet> leftBehind) {
        synchronized (this) {
            pending.remove(pendingPublish);
            toSweep.addAll(leftBehind);
        }
        release(pendingPublish.budgeted(), pendingPublish.ackCount());
    }

    private void chooseAgain() {
        for (PendingPublish pendingPublish : select(each -> true)) {
            pendingPublish.strandedAcks().forEach(ack -> chooseAgain(pendingPublish, ack));
        }
    }

    private void chooseAgain(PendingPublish pendingPublish, PendingAck ack) {
        Routing known = routing.get();
        BrokerEvent event = pendingPublish.budgeted().event();
        Group group = known.present().group(ack.group());
        OwnerQueue owners = group != null && group.policy().hasOwners() ? queues.ownersOf(ack.group()) : null;
        if (owners != null && !mayLend(owners, pendingPublish, ack)) {
            if (!ack.group().data() && owners.current().isWanted(event)) {
                owners.takeBack(new HeldAck(facilities, pendingPublish, ack), () -> pendingPublish.hold(ack));
            }
        } else if (group != null) {
            known.choose(group, event, new AckReassigner(facilities.counters(), pendingPublish, ack));
        }

        if (ack.group().data() && pendingPublish.strandedAcks().contains(ack)) {
            // Storage still has it, and sends it again.
            pendingPublish.settle("no instance can take it now");
        } else if ((ack.isShared() || ack.isBinding())
                && known.coverage().state() == Coverage.State.COMPLETE
                && known.wanting(ack.group(), event).findAny().isEmpty()) {
            pendingPublish.giveUp(ack, "its group has ended");
        } else if (!ack.isShared()
                && !ack.isBinding()
                && pendingPublish.instanceOf(ack).isUnsubscribed()) {
            pendingPublish.giveUp(ack, "it was unsubscribed");
        }
    }

    /** A data change that its hashed owner refuses goes to another instance. Storage sends no other of its key meanwhile. */
    private static boolean mayLend(OwnerQueue owners, PendingPublish pendingPublish, PendingAck ack) {
        return ack.group().data()
                && owners.isSettled()
                && owners.current().policy().kind() == Policy.Kind.BY_KEY
                && pendingPublish.wasRefused(ack);
    }

    private synchronized List<PendingPublish> select(Predicate<PendingPublish> wanted) {
        return pending.select(wanted);
    }

    private static int weight(BudgetedEvent budgeted) {
        return (int) Math.min(Integer.MAX_VALUE, (long) budgeted.size() + OVERHEAD_BYTES);
    }
}

package io.belfry.impl.publishing;

import io.belfry.api.Priority;
import io.belfry.dispatcher.internal.flow.Credit;
import io.belfry.dispatcher.internal.flow.Outcome;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.dispatcher.internal.flow.Patience;
import io.belfry.impl.delivery.Parcel;
import io.belfry.impl.gossip.Coverage;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.Routing;
import io.belfry.impl.settings.Settings;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.MemoryBudget;
import io.belfry.runtime.internal.Platform;
import io.belfry.runtime.internal.SerialTask;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The at-least-once events that this member has yet to see confirmed, within a budget of bytes. Safe for any thread. */
public final class Shipments {
    /** What the bookkeeping for one event takes of the heap. */
    private static final int OVERHEAD_BYTES = 512;

    /** The same for each further instance that is to confirm it. */
    private static final int LEG_BYTES = 192;

    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Facilities facilities;
    private final Supplier<Settings> settings;
    private final Supplier<Routing> routing;
    private final SerialTask reconsidering;
    private final Credit budget = new Credit();

    /** The part of the budget that data changes take. They can wait for a day, and so leave the room of events as it is. */
    private final Credit references = new Credit();

    /** What the events of each type take of the budget. */
    private final Map<String, Long> bytesByType = new ConcurrentHashMap<>();

    private final AtomicLong changes = new AtomicLong();

    private final Pending pending = new Pending();
    private final Set<Outlet> toSweep = new LinkedHashSet<>();
    private volatile boolean closed;

    /** The last deadline of an event that was published while somebody was away. */
    private volatile long waitsUntil;

    public Shipments(Facilities facilities, Supplier<Settings> settings, Supplier<Routing> routing) {
        this.facilities = facilities;
        this.settings = settings;
        this.routing = routing;
        this.waitsUntil = facilities.platform().nanoTime();
        // On the listeners' threads, since choosing again may run an application's selector.
        this.reconsidering = new SerialTask(facilities.platform().listeners(), this::chooseAgain);
    }

    /** Something has changed that may have stranded a leg, or may let one go on. */
    public void reconsider() {
        changes.incrementAndGet();
        if (budget.used() > 0) {
            reconsidering.signal();
        }
    }

    /** Fails the receipts whose deadline has passed, and frees the copies that nobody wants any more. */
    public void tick() {
        long now = facilities.platform().nanoTime();
        for (Shipment shipment : select(each -> now - each.parcel().deadline() >= 0)) {
            shipment.settle("the deadline passed");
        }
        if (now - waitsUntil <= 0) {
            select(each -> true).forEach(shipment -> shipment.stopWaiting(now));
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
        return select(each -> true).stream().anyMatch(Shipment::isHopeful);
    }

    /** How often something has changed that bears on who can be chosen. */
    public long changes() {
        return changes.get();
    }

    /**
     * Sends the reference to a data change to one group, unless such references already take the most that may be pending.
     * They go however short memory is, since their confirmation is what frees old trees. {@code whenSettled} must not block.
     */
    public boolean tryShip(Parcel parcel, Group group, Consumer<Outcome> whenSettled) {
        if (!references.tryTake(weight(parcel), maxBytes())) {
            return false;
        }
        budget.take(weight(parcel));
        draw(parcel);
        ship(parcel, routing.get(), 0, loading -> group.choose(parcel.event(), loading), result -> {
            references.release(weight(parcel));
            whenSettled.accept(result.outcome());
        });
        return true;
    }

    public long pendingBytes() {
        return budget.used();
    }

    public void close() {
        closed = true;
        budget.wake();
        select(each -> true).forEach(shipment -> shipment.settle("the broker stopped"));
    }

    /** Takes an event's share of the budget, waiting for it until its deadline if allowed. HIGH has an eighth more, and so
     * has a type as far as it holds less than that, so that one which waits for a stalled listener holds up no other. */
    boolean reserve(Parcel parcel, boolean mayWait) {
        Platform platform = facilities.platform();
        while (true) {
            long room = room();
            long own = bytesByType.getOrDefault(parcel.event().eventType(), 0L);
            long allowed = references.used()
                    + room
                    + Math.max(0, room / 8 - own)
                    + (parcel.priority() == Priority.HIGH ? room / 8 : 0);
            boolean fits = parcel.fits();
            if (fits && budget.tryTake(weight(parcel), allowed)) {
                draw(parcel);
                return true;
            }
            long left = parcel.deadline() - platform.nanoTime();
            if (!mayWait || closed || left <= 0 || Thread.currentThread().isInterrupted()) {
                return false;
            }
            // Waiting for a sixteenth lets a flood go on in runs, and not wake for every confirmation.
            long mark =
                    fits ? budget.markLeaving(allowed - Math.max(1, Math.min(allowed / 16, own / 2))) : Long.MAX_VALUE;
            budget.await(mark, new Patience(platform, Math.min(left, RECHECK_NANOS)), () -> closed);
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
            Parcel parcel,
            Routing known,
            long patienceNanos,
            Consumer<Loading> choosing,
            Consumer<Shipment.Result> whenSettled) {
        Shipment shipment = new Shipment(this, parcel, whenSettled);
        Loading loading =
                new Loading(facilities, shipment, known, settings.get().absenceLimit(), patienceNanos);
        long changesBefore = changes.get();
        choosing.accept(loading);
        int legs = shipment.legCount();
        if (legs > 1) {
            count(parcel, (long) LEG_BYTES * (legs - 1));
            budget.take(LEG_BYTES * (legs - 1));
            facilities.memory().take((long) LEG_BYTES * (legs - 1));
        }
        boolean anybody = legs > 0;
        if (anybody) {
            synchronized (this) {
                pending.add(shipment);
                if (loading.waits() && parcel.deadline() - waitsUntil > 0) {
                    waitsUntil = parcel.deadline();
                }
            }
        }
        loading.send();
        if (!anybody || closed) {
            shipment.settle("the broker stopped");
        } else if (changes.get() != changesBefore || !known.equals(routing.get())) {
            // The search that the change set off may have come too early to see this one.
            reconsidering.signal();
        }
        loading.show();
        return anybody;
    }

    /** Gives back the share of an event that was not sent. */
    void release(Parcel parcel) {
        release(parcel, 0);
    }

    /** It keeps a sixteenth however short memory is, so that one event that waits for a stalled listener holds up no other. */
    private long room() {
        return MemoryBudget.narrow(
                maxBytes(),
                Math.max(MemoryBudget.WHOLE / 16, facilities.memory().share()));
    }

    private void draw(Parcel parcel) {
        count(parcel, weight(parcel));
        parcel.hold();
        facilities.memory().take(OVERHEAD_BYTES);
    }

    private void release(Parcel parcel, int legs) {
        long ofLegs = (long) LEG_BYTES * Math.max(0, legs - 1);
        parcel.release();
        facilities.memory().release(OVERHEAD_BYTES + ofLegs);
        count(parcel, -(weight(parcel) + ofLegs));
        budget.release(weight(parcel) + ofLegs);
    }

    private void count(Parcel parcel, long bytes) {
        bytesByType.merge(parcel.event().eventType(), bytes, (had, more) -> had + more == 0 ? null : had + more);
    }

    /** Whether an event is on its way to a topic's binding. */
    boolean awaitsBinding() {
        return select(each -> true).stream().anyMatch(Shipment::awaitsBinding);
    }

    void remove(Shipment shipment, List<Outlet> leftBehind) {
        synchronized (this) {
            pending.remove(shipment);
            toSweep.addAll(leftBehind);
        }
        release(shipment.parcel(), shipment.legCount());
    }

    private void chooseAgain() {
        for (Shipment shipment : select(each -> true)) {
            shipment.strandedLegs().forEach(leg -> chooseAgain(shipment, leg));
        }
    }

    private void chooseAgain(Shipment shipment, Leg leg) {
        Routing known = routing.get();
        BrokerEvent event = shipment.parcel().event();
        Group group = known.present().group(leg.group());
        if (group != null) {
            group.choose(event, new Replacement(facilities.counters(), shipment, leg));
        }

        if (leg.group().data() && shipment.strandedLegs().contains(leg)) {
            // Storage still has it, and sends it again.
            shipment.settle("no instance can take it now");
        } else if ((leg.isShared() || leg.isBinding())
                && known.coverage().state() == Coverage.State.COMPLETE
                && known.wanting(leg.group(), event).findAny().isEmpty()) {
            shipment.groupEnded(leg);
        }
    }

    private synchronized List<Shipment> select(Predicate<Shipment> wanted) {
        return pending.select(wanted);
    }

    private static int weight(Parcel parcel) {
        return (int) Math.min(Integer.MAX_VALUE, (long) parcel.size() + OVERHEAD_BYTES);
    }
}

package io.belfry.dispatcher.internal.link;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.AckHandle;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.dispatcher.internal.flow.QueuedEvent;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.MemoryBudget;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The sending end of a channel: credit for one subscription on another member, and the account of what was sent. */
public final class RemoteOutlet extends Outlet {
    /** A report of the backlog is repeated while there is any, so one that is not renewed has ended. */
    private static final int LOAD_TICKS = 10;

    private final MemberLink link;
    private final long channel;

    private final Facilities facilities;

    private final AtomicLong posted = new AtomicLong();
    private final AtomicLong unconfirmedReliable = new AtomicLong();
    private final AtomicBoolean tallyDue = new AtomicBoolean();

    // Written by the link's dispatcher alone.
    private final AtomicLong leftMailbox = new AtomicLong();
    private final AtomicLong sentEvents = new AtomicLong();
    private long sentSlots;

    // Written under this object's lock.
    private final Map<Counter, Long> dropped = new EnumMap<>(Counter.class);
    private volatile long grantedEvents;
    private volatile long othersBacklog;
    private long grantedSlots;
    private long droppedTotal;
    private long droppedHeard;
    private boolean slowHeard;
    private int loadTicksLeft;

    RemoteOutlet(MemberLink link, long channel, String subscription, QueueShape shape, Facilities facilities) {
        super(subscription, shape, facilities);
        this.link = link;
        this.channel = channel;

        this.facilities = facilities;
    }

    @Override
    public void pass(QueuedEvent queuedEvent, @Nullable AckHandle handle) {
        new MessageEnvelope(queuedEvent, this, handle).post(null, false);
    }

    @Override
    public synchronized void drop(Counter reason) {
        facilities.counters().increment(reason);
        dropped.merge(reason, 1L, Long::sum);
        droppedTotal++;
    }

    @Override
    public long backlog() {
        return queued() + unconfirmed() + othersBacklog;
    }

    @Override
    protected @Nullable Counter obstacle() {
        return link.isUsable() ? null : Counter.DROPPED_UNREACHABLE;
    }

    @Override
    protected int share() {
        return Math.min(super.share(), link.backpressure().theirShare());
    }

    /** Sends a tally, which is answered with credit at once. A queue shrunk for lack of memory may never reach the next grant. */
    @Override
    protected void onFull() {
        if (share() < MemoryBudget.WHOLE && !isSlow()) {
            link.sendTally(this);
        }
    }

    @Override
    public void askForCredit() {
        link.sendTally(this);
    }

    MemberLink link() {
        return link;
    }

    long channel() {
        return channel;
    }

    /** Copies that wait on this member. */
    long queued() {
        long left = leftMailbox.get();
        return posted.get() - left + waiting();
    }

    /** Copies that were sent and that the other member has not accounted for. */
    long unconfirmed() {
        long granted = grantedEvents;
        return sentEvents.get() - granted + unconfirmedReliable.get();
    }

    void posted() {
        posted.incrementAndGet();
    }

    void sent(int slots) {
        sentSlots += slots;
        sentEvents.lazySet(sentEvents.get() + 1);
        leftMailbox.lazySet(leftMailbox.get() + 1);
    }

    void sentReliable() {
        unconfirmedReliable.incrementAndGet();
        leftMailbox.lazySet(leftMailbox.get() + 1);
    }

    /** A copy leaves the mailbox without being sent. */
    void unsent(QueuedEvent queuedEvent, boolean reliable, Counter reason) {
        leftMailbox.lazySet(leftMailbox.get() + 1);
        drop(reason);
        if (reliable) {
            releaseReliable(shape().slotsFor(queuedEvent));
        } else {
            release(shape().slotsFor(queuedEvent));
        }
    }

    void confirmed(int slots) {
        unconfirmedReliable.decrementAndGet();
        releaseReliable(slots);
    }

    void onGrant(LinkNotice.Grant grant) {
        long slots;
        synchronized (this) {
            long events = Math.min(grant.events(), sentEvents.get()) - grantedEvents;
            if (events > 0) {
                facilities.counters().add(Counter.HANDED_OVER, events);
                grantedEvents = grantedEvents + events;
            }
            slots = Math.max(0, grant.slots() - grantedSlots);
            grantedSlots += slots;
            droppedHeard = grant.dropped();
            slowHeard = grant.slow();
        }
        if (slots > 0) {
            // Under a steady stream some copy is always on the wire, so only the far end can see an empty queue.
            if (grant.emptied()) {
                clearSlow();
            }
            release(slots);
        }
    }

    synchronized void onLoad(LinkNotice.Load load) {
        othersBacklog = Math.max(0, load.backlog() - unconfirmed());
        loadTicksLeft = LOAD_TICKS;
    }

    void onLinkUnusable() {
        wake();
    }

    /** Ages the load report, and says whether the two ends' accounts differ. */
    synchronized boolean tick() {
        if (loadTicksLeft > 0 && --loadTicksLeft == 0) {
            othersBacklog = 0;
        }
        return sentEvents.get() != grantedEvents || droppedTotal != droppedHeard || isSlow() != slowHeard;
    }

    boolean isFinished() {
        return isClosed() && isDrained();
    }

    /** Returns true if no tally was due yet, so that the caller queues this outlet for one. */
    boolean markTallyDue() {
        return tallyDue.compareAndSet(false, true);
    }

    synchronized LinkNotice.Tally tally() {
        tallyDue.set(false);
        return new LinkNotice.Tally(channel, sentEvents.get(), sentSlots, isSlow(), new EnumMap<>(dropped));
    }

    /** The member is gone, and nobody will say what became of the copies that it had. */
    synchronized void writeOff() {
        long events = sentEvents.get();
        facilities.counters().add(Counter.DROPPED_MEMBER_GONE, events - grantedEvents);
        grantedEvents = events;
    }
}

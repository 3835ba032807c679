package io.belfry.impl.delivery;

import io.belfry.api.Overflow;
import io.belfry.api.Priority;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.CopySource;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.dispatcher.internal.flow.QueuedEvent;
import io.belfry.dispatcher.internal.link.Sink;
import io.belfry.model.internal.EventKey;
import io.belfry.runtime.internal.Facilities;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** One subscription on this member: where its copies come in, and its account. */
public final class Subscription implements Sink {
    private static final CopySource NOBODY = (slots, outcome) -> {};
    private static final String NO_MEMORY = "the memory budget of its member is used up";

    /**
     * Credit bounds what each run of a member sends, but a member that keeps restarting gets new credit each time.
     * This many capacities for each member is more than credit alone lets in.
     */
    private static final int MAX_CAPACITIES_PER_MEMBER = 3;

    private static final int MAX_OVERSHOOT = 64;

    private final String id;
    private final QueueShape shape;
    private final boolean loadWatched;
    private final @Nullable EventKey latestBy;
    private final Inbox inbox;
    private final Facilities facilities;
    private final IntSupplier memberCount;
    private final LocalOutlet outlet;
    private final RecipientCaller caller;
    private final SubscriptionAccount subscriptionAccount = new SubscriptionAccount();

    public Subscription(
            String id,
            QueueShape shape,
            boolean loadWatched,
            @Nullable EventKey latestBy,
            Inbox inbox,
            Recipient<?> recipient,
            Facilities facilities,
            IntSupplier memberCount) {
        this.id = id;
        this.shape = shape;
        this.loadWatched = loadWatched;
        this.latestBy = latestBy;
        this.inbox = inbox;

        this.facilities = facilities;
        this.memberCount = memberCount;
        this.outlet = new LocalOutlet(this, inbox, shape, facilities);
        this.caller = new RecipientCaller(this, subscriptionAccount, inbox, facilities, recipient);
    }

    public String id() {
        return id;
    }

    /** The way in for this member's publishers. */
    public Outlet outlet() {
        return outlet;
    }

    /** Copies that are queued, waiting for room on this member, or in the listener. */
    public long backlog() {
        return subscriptionAccount.heldEvents() + outlet.waiting();
    }

    @Override
    public void accept(QueuedEvent queuedEvent, int slots, CopySource origin) {
        long bound = ((long) MAX_CAPACITIES_PER_MEMBER * shape.capacity() + MAX_OVERSHOOT) * memberCount.getAsInt();
        if (subscriptionAccount.heldEvents() >= bound) {
            refuse(slots, origin, "its queue is full of events from members that have since gone");
        } else if (queuedEvent.fits()) {
            enqueue((BudgetedEvent) queuedEvent, slots, origin);
        } else {
            refuse(slots, origin, NO_MEMORY);
        }
    }

    @Override
    public void missed(Counter reason, long count) {
        subscriptionAccount.countDropped(reason, count);
        if (reason != Counter.DROPPED_LISTENER_FAILED && reason != Counter.DROPPED_SUPERSEDED) {
            inbox.missed(count);
        }
    }

    @Override
    public void markSlow(boolean slow) {
        subscriptionAccount.markSlow(slow);
    }

    @Override
    public QueueShape shape() {
        return shape;
    }

    @Override
    public boolean isLoadWatched() {
        return loadWatched;
    }

    /** Whether a quarter of its room is taken, or may be once the batch that has just been queued is full. */
    boolean isFilling(Delivery added) {
        long coming = EventBatch.paysFor(added) ? added.slots() : 0;
        return subscriptionAccount.heldEvents() + coming >= shape.capacity() / 4
                || subscriptionAccount.heldBytes() + coming * shape.slotBytes() >= shape.maxBytes() / 4;
    }

    /** What its events take of the heap, also those that others hold too. */
    long heldBytes() {
        return subscriptionAccount.heldBytes();
    }

    /** A number that changes when the listener has finished an event or, if it has stages open, the oldest of those. */
    long progress() {
        long oldest = oldestOpenStage();
        return oldest < 0 ? subscriptionAccount.progress() : oldest;
    }

    /** A number for the oldest stage that its listener has open, or -1. */
    public long oldestOpenStage() {
        return inbox.oldestOpenStage();
    }

    /** Gives up the next event of its inbox, and returns false if there is none that may be given up. */
    boolean shed() {
        Delivery delivery = inbox.evict();
        if (delivery != null) {
            delivery.subscription().dropQueued(delivery, Counter.DROPPED_FULL, DeliveryOutcome.failed(NO_MEMORY));
        }
        return delivery != null;
    }

    SubscriptionFigures figures() {
        return subscriptionAccount.figures(outlet.waiting(), outlet.isSlow());
    }

    RecipientCaller caller() {
        return caller;
    }

    /** Stops taking copies. The inbox, which other subscriptions may share, is closed by its registration. */
    void close() {
        outlet.close(Counter.DROPPED_CLOSED);
        caller.close();
    }

    /** Queues a copy. The caller has already taken credit for it, or bounds the queue in another way. */
    public void enqueue(BudgetedEvent budgeted, int slots, CopySource origin) {
        if (!inbox.hold(budgeted)) {
            refuse(slots, origin, "the memory that its queue shares with others is full");
            return;
        }
        subscriptionAccount.enter(budgeted);
        if (latestBy != null) {
            inbox.addLatest(latestBy.value(budgeted.event()), new Delivery(this, budgeted, slots, origin));
        } else if (shape.overflow() == Overflow.DROP_OLDEST && !budgeted.isReliable()) {
            // Such a queue makes its own room, so the publisher's credit is free again at once.
            inbox.addShedding(
                    new Delivery(this, budgeted, slots, NOBODY),
                    shape.roomFor(Priority.NORMAL, facilities.memory().share()));
            origin.settle(slots, DeliveryOutcome.HEARD);
        } else {
            inbox.add(new Delivery(this, budgeted, slots, origin));
        }
    }

    /** Whether they can all read one {@link EventBatch}. Two that share an inbox cannot, since their copies must take turns there. */
    public static boolean canShareBatches(List<Subscription> audience) {
        Set<Inbox> inboxes = new HashSet<>();
        return audience.stream()
                .allMatch(each -> each.shape.equals(audience.get(0).shape)
                        && each.shape.overflow() != Overflow.DROP_OLDEST
                        && each.latestBy == null
                        && each.inbox.readsBatches()
                        && inboxes.add(each.inbox));
    }

    /** The first event counts at once, so that a subscription with an open batch never seems idle. */
    void onBatchBegun(BudgetedEvent first) {
        subscriptionAccount.enter(first);
    }

    void enqueue(EventBatch batch) {
        inbox.add(batch.entryFor(this));
    }

    void onBatchSealed(long laterEvents, int unusedSlots) {
        subscriptionAccount.enterPacked(laterEvents);
        outlet.release(unusedSlots);
    }

    void drop(Counter reason) {
        facilities.counters().increment(reason);
        missed(reason, 1);
    }

    void dropQueued(Delivery delivery, Counter reason, DeliveryOutcome outcome) {
        drop(reason);
        leave(delivery);
        delivery.origin().settle(delivery.slots(), outcome);
    }

    /** A newer copy has taken this one's place, and confirms for it. */
    void supersede(Delivery delivery) {
        drop(Counter.DROPPED_SUPERSEDED);
        leave(delivery);
        if (!delivery.budgeted().isReliable()) {
            delivery.origin().settle(delivery.slots(), DeliveryOutcome.HEARD);
        }
    }

    private void refuse(int slots, CopySource origin, String why) {
        drop(Counter.DROPPED_FULL);
        origin.settle(slots, DeliveryOutcome.failed(why));
    }

    void leave(Delivery delivery) {
        subscriptionAccount.leave(delivery.budgeted());
        inbox.release(delivery);
    }
}

package io.belfry.impl.delivery;

import io.belfry.dispatcher.internal.flow.MailboxArbiter;
import io.belfry.dispatcher.internal.flow.PriorityMailbox;
import io.belfry.dispatcher.internal.flow.SheddingQueue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * What waits in an inbox: copies by priority, and chores that keep their place among them. Any thread may
 * {@link #add}; for all else the inbox locks it.
 */
final class InboxQueue {
    /** Work that is due once so many copies have been taken from {@link #ahead}. */
    private record Chore(Runnable work, long after, boolean afterQueued) {}

    private final PriorityMailbox<Delivery> mailbox = new PriorityMailbox<>();
    private final MailboxArbiter arbiter = new MailboxArbiter();
    private @Nullable SheddingQueue<Delivery> shedding;
    private @Nullable LatestEvents latest;

    /** The copies that go before a chore, which nothing overtakes. */
    private final Deque<Delivery> ahead = new ArrayDeque<>(0);

    private final Deque<Chore> chores = new ArrayDeque<>(0);
    private long takenAhead;

    void add(Delivery delivery) {
        mailbox.add(delivery.budgeted().priority(), delivery);
    }

    /** Adds a copy that newer ones may push out again, and returns those that it pushes out. */
    List<Delivery> addShedding(Delivery delivery, int capacity) {
        if (shedding == null) {
            shedding = new SheddingQueue<>(Delivery::slots);
        }
        shedding.add(delivery.budgeted().priority(), delivery);
        List<Delivery> shed = new ArrayList<>(0);
        for (Delivery oldest; (oldest = shedding.shedBeyond(capacity)) != null; ) {
            shed.add(oldest);
        }
        return shed;
    }

    /** As {@link LatestEvents#add}. An inbox that gets one such copy gets no others. */
    @Nullable
    Delivery addLatest(@Nullable Object key, Delivery delivery) {
        if (latest == null) {
            latest = new LatestEvents();
        }
        return latest.add(key, delivery);
    }

    /** Adds a chore behind the earlier ones, and either behind the copies that are queued now or before them. */
    void addChore(Runnable work, boolean afterQueued) {
        for (Delivery delivery; afterQueued && (delivery = pollByPriority()) != null; ) {
            ahead.add(delivery);
        }
        chores.add(new Chore(work, takenAhead + ahead.size(), afterQueued));
    }

    boolean isChoreDue() {
        Chore next = chores.peek();
        return next != null && next.after() <= takenAhead;
    }

    /** Whether the chore that is due also waits for the copies that were taken out and not yet begun. */
    boolean isChoreAfterQueued() {
        return chores.element().afterQueued();
    }

    boolean isShedding() {
        return shedding != null;
    }

    @Nullable
    Runnable pollChore() {
        return isChoreDue() ? chores.remove().work() : null;
    }

    void dropChores() {
        chores.clear();
    }

    /** The next copy, whether or not a chore is due before it. */
    @Nullable
    Delivery poll() {
        if (ahead.isEmpty()) {
            return pollByPriority();
        }
        takenAhead++;
        return ahead.remove();
    }

    private @Nullable Delivery pollByPriority() {
        if (latest != null) {
            return latest.poll();
        }
        return shedding != null && arbiter.firstGoes(shedding.top(), mailbox.top()) ? shedding.poll() : pollMailbox();
    }

    /** A batch stays at the head of its lane until its last copy is taken, so other priorities get their turns in between. */
    private @Nullable Delivery pollMailbox() {
        Queue<Delivery> lane = mailbox.takeTurn();
        Delivery head = lane == null ? null : lane.peek();
        if (lane == null || head == null) {
            return null;
        }
        if (!(head.origin() instanceof EventBatch.Reader batch)) {
            return lane.poll();
        }
        Delivery copy = batch.next();
        if (!batch.hasNext()) {
            lane.remove();
        }
        return copy;
    }
}

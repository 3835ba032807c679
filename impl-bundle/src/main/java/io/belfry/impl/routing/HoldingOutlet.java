package io.belfry.impl.routing;

import io.belfry.api.Overflow;
import io.belfry.api.Priority;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.AckHandle;
import io.belfry.dispatcher.internal.flow.Outlet;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.dispatcher.internal.flow.QueuedEvent;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.model.internal.BrokerEvent;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The way of at-most-once events into a {@link GroupQueue}. It has the room of the instance that they would have gone
 * to, so a publisher waits or drops as it would have there. Safe for any thread.
 */
final class HoldingOutlet extends Outlet {
    private final GroupInstance instance;
    private final GroupQueue queue;
    private final GroupQueues queues;

    /** For a drop-oldest queue, which makes its own room: its copies, oldest first. Guarded by itself. */
    private final @Nullable Set<Copy> droppable;

    HoldingOutlet(GroupInstance instance, GroupQueue queue, GroupQueues queues) {
        super(instance.id(), shapeFor(instance.entry().shape()), queues.facilities());
        this.instance = instance;
        this.queue = queue;
        this.queues = queues;
        this.droppable = instance.entry().shape().overflow() == Overflow.DROP_OLDEST ? new LinkedHashSet<>() : null;
    }

    boolean leadsTo(GroupQueue other) {
        return queue.equals(other);
    }

    @Override
    public void pass(QueuedEvent queuedEvent, @Nullable AckHandle handle) {
        Copy copy = new Copy((BudgetedEvent) queuedEvent);
        if (droppable != null) {
            int room = instance.entry().shape().roomFor(Priority.NORMAL, share());
            synchronized (droppable) {
                while (outstanding() > room && !droppable.isEmpty()) {
                    droppable.iterator().next().drop(Counter.DROPPED_OLDEST);
                }
                droppable.add(copy);
            }
        }
        queue.offer(copy);
    }

    @Override
    public void drop(Counter reason) {
        instance.outlet(false).drop(reason);
    }

    @Override
    public long backlog() {
        return outstanding();
    }

    @Override
    protected @Nullable Counter obstacle() {
        return null;
    }

    private static QueueShape shapeFor(QueueShape real) {
        return real.overflow() == Overflow.DROP_OLDEST
                ? new QueueShape(Integer.MAX_VALUE / 2, real.slotBytes(), Overflow.DROP_NEWEST)
                : real;
    }

    private final class Copy implements HeldCopy {
        private final AtomicReference<@Nullable BudgetedEvent> budgeted;
        private final long sequence;
        private final long since = queues.nanoTime();

        Copy(BudgetedEvent budgeted) {
            this.budgeted = new AtomicReference<>(budgeted);
            this.sequence = budgeted.event().sequence();
            budgeted.hold();
            queues.countHeld(1);
        }

        @Override
        public @Nullable BrokerEvent event() {
            BudgetedEvent kept = budgeted.get();
            return kept == null ? null : kept.event();
        }

        @Override
        public long sequence() {
            return sequence;
        }

        @Override
        public long since() {
            return since;
        }

        @Override
        public boolean isReliable() {
            return false;
        }

        @Override
        public void sendTo(GroupInstance chosen) {
            end(kept -> chosen.outlet(false).passHeld(kept));
        }

        @Override
        public void abandon() {
            drop(instance.isReachable() ? Counter.DROPPED_CLOSED : Counter.DROPPED_UNREACHABLE);
        }

        @Override
        public void skip() {
            expire("");
        }

        @Override
        public void expire(String cause) {
            end(kept -> queues.facilities().counters().increment(Counter.DROPPED_UNCLAIMED));
        }

        void drop(Counter reason) {
            end(kept -> HoldingOutlet.this.drop(reason));
        }

        private void end(Consumer<BudgetedEvent> how) {
            BudgetedEvent kept = budgeted.getAndSet(null);
            if (droppable != null) {
                synchronized (droppable) {
                    droppable.remove(this);
                }
            }
            if (kept != null) {
                how.accept(kept);
                kept.release();
                queues.countHeld(-1);
                release(shape().slotsFor(kept));
            }
        }
    }
}

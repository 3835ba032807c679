package io.belfry.impl.delivery;

import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.MemoryBudget;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a flood of at-most-once, NORMAL events for listeners on this member into {@link EventBatch}es. At most one is open, and the
 * events of other threads go their usual way meanwhile. Safe for any thread.
 */
public final class EventBatcher {
    private static final int MAX_SLOTS = 64;

    /** A listener that blocks within a batch keeps all of its credit. */
    private static final int BATCHES_PER_QUEUE = 16;

    private final Facilities facilities;
    private final AtomicReference<@Nullable EventBatch> open = new AtomicReference<>();

    public EventBatcher(Facilities facilities) {
        this.facilities = facilities;
    }

    /**
     * Takes an event if it can join a batch. If not, the caller must queue it, and nothing that this thread adds later goes before it.
     *
     * @param audience all that want it, if they {@linkplain Subscription#canShareBatches can read one batch}
     */
    public boolean offer(BudgetedEvent event, Subscription @Nullable [] audience) {
        boolean suits = audience != null && facilities.memory().share() == MemoryBudget.WHOLE;
        EventBatch batch = open.get();
        if (batch != null) {
            if (batch.isOfThisThread()) {
                if (suits && audience != null && batch.tryAdd(event, audience)) {
                    return true;
                }
            } else if (!batch.isSealed()) {
                return false;
            }
            seal();
        }
        return suits && audience != null && begin(event, audience);
    }

    /** Brings the accounts up to date, and lets go of the last batch. */
    public void seal() {
        seal(open.getAndSet(null));
    }

    private static void seal(@Nullable EventBatch batch) {
        if (batch != null) {
            batch.seal();
        }
    }

    private boolean begin(BudgetedEvent event, Subscription[] audience) {
        QueueShape shape = audience[0].shape();
        int slots = Math.min(MAX_SLOTS, shape.capacity() / BATCHES_PER_QUEUE);
        if (shape.slotsFor(event) >= slots
                || event.size() > EventBatch.MAX_BYTES / 2
                || !areBehind(audience, Math.max(1, slots / 4))
                || !reserve(audience, slots)) {
            return false;
        }
        EventBatch batch = new EventBatch(facilities, audience, slots, event);
        for (Subscription subscription : audience) {
            subscription.onBatchBegun(event);
        }
        for (Subscription subscription : audience) {
            subscription.enqueue(batch);
        }
        seal(open.getAndSet(batch));
        return true;
    }

    /** A listener that has caught up would seal each batch at its first event. */
    private static boolean areBehind(Subscription[] audience, int events) {
        for (Subscription subscription : audience) {
            if (subscription.backlog() < events) {
                return false;
            }
        }
        return true;
    }

    private static boolean reserve(Subscription[] audience, int slots) {
        for (int taken = 0; taken < audience.length; taken++) {
            if (!audience[taken].outlet().tryReserve(slots)) {
                for (int i = 0; i < taken; i++) {
                    audience[i].outlet().release(slots);
                }
                return false;
            }
        }
        return true;
    }
}

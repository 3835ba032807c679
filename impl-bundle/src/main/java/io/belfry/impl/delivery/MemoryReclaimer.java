package io.belfry.impl.delivery;

import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.MemoryBudget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes memory back when the budget is nearly used up, so that subscribers who keep up can go on. It takes from the
 * stalled subscription that holds most: its oldest events are dropped, and their receipts fail. For one thread.
 */
public final class MemoryReclaimer {
    private record Mark(long progress, long since) {}

    private record Stalled(Subscription subscription, long bytes) {}

    private final Facilities facilities;
    private final LocalInstances localInstances;
    private Map<Subscription, Mark> marks = Map.of();

    public MemoryReclaimer(Facilities facilities, LocalInstances localInstances) {
        this.facilities = facilities;
        this.localInstances = localInstances;
    }

    /** A listener is stalled once it has finished nothing for {@code slowAfter} or, with nothing free, for a tick. */
    public void tick(Duration slowAfter) {
        MemoryBudget memory = facilities.memory();
        if (memory.share() == MemoryBudget.WHOLE) {
            marks = Map.of();
            return;
        }
        long free = memory.free();
        List<Stalled> stalled = stalledFor(free < 0 ? 1 : slowAfter.toNanos());
        if (free < memory.limit() / 32) {
            stalled.sort(Comparator.comparingLong(Stalled::bytes).reversed());
            stalled.forEach(each -> takeFrom(each.subscription(), memory.limit() / 16));
        }
    }

    private List<Stalled> stalledFor(long nanos) {
        long now = facilities.platform().nanoTime();
        Map<Subscription, Mark> next = new HashMap<>();
        List<Stalled> stalled = new ArrayList<>();
        localInstances.subscriptions().filter(each -> each.heldBytes() > 0).forEach(each -> {
            Mark last = marks.get(each);
            Mark mark = last != null && last.progress() == each.progress() ? last : new Mark(each.progress(), now);
            next.put(each, mark);
            if (now - mark.since() >= nanos) {
                stalled.add(new Stalled(each, each.heldBytes()));
            }
        });
        marks = next;
        return stalled;
    }

    private void takeFrom(Subscription subscription, long wantedFree) {
        boolean any = false;
        while (facilities.memory().free() < wantedFree && subscription.shed()) {
            any = true;
        }
        if (any) {
            facilities
                    .warnings()
                    .warn(
                            "memory " + subscription.id(),
                            "Subscription " + subscription.id()
                                    + " is stalled while the memory budget is used up, so its oldest events are dropped.");
        }
    }
}

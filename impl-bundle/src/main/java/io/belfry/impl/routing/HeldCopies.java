package io.belfry.impl.routing;

import io.belfry.model.internal.BrokerEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;

/** The copies that wait in one {@link OwnerQueue}, in the order of publishing. The queue locks it. */
final class HeldCopies {
    private static final int MIN_PURGED = 1024;

    private List<HeldCopy> copies = new ArrayList<>(0);
    private boolean sorted = true;
    private int purgeAt = MIN_PURGED;

    void add(HeldCopy copy) {
        copies.add(copy);
        if (copies.size() >= purgeAt) {
            removeIf((unused, event) -> false);
        }
    }

    /** Adds one that was published before some that are here. */
    void addEarlier(HeldCopy copy) {
        sorted = false;
        copies.add(copy);
    }

    /** Shows each to a test, in order, and drops those that it takes and those that nobody wants any more. */
    void removeIf(BiPredicate<HeldCopy, BrokerEvent> taken) {
        if (!sorted) {
            copies.sort(Comparator.comparingLong(HeldCopy::sequence));
            sorted = true;
        }
        copies.removeIf(copy -> {
            BrokerEvent event = copy.event();
            return event == null || taken.test(copy, event);
        });
        purgeAt = Math.max(MIN_PURGED, 2 * copies.size());
        if (copies.isEmpty()) {
            copies = new ArrayList<>(0);
        }
    }

    int size() {
        return copies.size();
    }
}

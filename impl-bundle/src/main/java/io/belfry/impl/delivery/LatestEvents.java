package io.belfry.impl.delivery;

import io.belfry.api.Priority;
import io.belfry.dispatcher.internal.flow.CopySource;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.dispatcher.internal.flow.SheddingQueue;
import io.belfry.model.internal.BrokerEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A queue that keeps only the newest copy of each key, in the place of the first. The inbox locks it. */
final class LatestEvents {
    /** The sender of a copy, with those of the at-least-once copies that it has superseded, which end as it does. */
    private record Heirs(CopySource own, List<Superseded> superseded) implements CopySource {
        @Override
        public void settle(int slots, DeliveryOutcome outcome) {
            superseded.forEach(each -> each.origin().settle(each.slots(), outcome));
            own.settle(slots, outcome);
        }
    }

    private record Superseded(CopySource origin, int slots) {}

    private static final class Place {
        final @Nullable Object key;
        final Priority priority;

        /** Null once its key has moved to a place of a higher priority. */
        @Nullable
        Delivery delivery;

        Place(@Nullable Object key, Priority priority) {
            this.key = key;
            this.priority = priority;
        }
    }

    private final Map<Object, Place> byKey = new HashMap<>();
    private final SheddingQueue<Place> places = new SheddingQueue<>(place -> 1);

    /** Returns the copy that this has superseded, if any. Its sender is settled later if it is to be confirmed. */
    @Nullable
    Delivery add(@Nullable Object key, Delivery fresh) {
        Place place = key == null ? null : byKey.get(key);
        Delivery waiting = place == null ? null : place.delivery;
        Priority priority = fresh.budgeted().priority();
        if (place == null || priority.compareTo(place.priority) < 0) {
            if (place != null) {
                place.delivery = null;
            }
            place = new Place(key, priority);
            places.add(priority, place);
            if (key != null) {
                byKey.put(key, place);
            }
        }
        if (waiting == null) {
            place.delivery = fresh;
            return null;
        }
        Heirs heirs = waiting.origin() instanceof Heirs known ? known : new Heirs(waiting.origin(), new ArrayList<>(0));
        Delivery earlier = waiting.from(heirs.own());
        Delivery later = fresh;
        if (fresh.origin() instanceof Heirs brought) {
            heirs.superseded().addAll(brought.superseded());
            later = fresh.from(brought.own());
        }
        boolean overtaken =
                isBefore(later.budgeted().event(), earlier.budgeted().event());
        Delivery kept = overtaken ? earlier : later;
        Delivery gone = overtaken ? later : earlier;
        if (gone.budgeted().isReliable()) {
            heirs.superseded().add(new Superseded(gone.origin(), gone.slots()));
        }
        place.delivery = kept.from(new Heirs(kept.origin(), heirs.superseded()));
        return gone;
    }

    @Nullable
    Delivery poll() {
        for (Place place; (place = places.poll()) != null; ) {
            if (place.delivery != null) {
                byKey.remove(place.key);
                return place.delivery;
            }
        }
        return null;
    }

    /** An event can arrive after one that was published later. Between members, their clocks decide. */
    private static boolean isBefore(BrokerEvent one, BrokerEvent other) {
        return one.incarnation() == other.incarnation()
                ? one.sequence() < other.sequence()
                : one.timeMillis() < other.timeMillis();
    }
}

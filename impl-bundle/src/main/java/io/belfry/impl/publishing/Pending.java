package io.belfry.impl.publishing;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The shipments that are not settled, oldest first. They are linked to each other, which costs no hashing. Its owner locks it. */
final class Pending {
    private @Nullable Shipment first;
    private @Nullable Shipment last;

    void add(Shipment shipment) {
        shipment.earlier = last;
        if (last == null) {
            first = shipment;
        } else {
            last.later = shipment;
        }
        last = shipment;
    }

    /** Does nothing for one that was never added. */
    void remove(Shipment shipment) {
        Shipment earlier = shipment.earlier;
        Shipment later = shipment.later;
        if (earlier != null) {
            earlier.later = later;
        } else if (shipment.equals(first)) {
            first = later;
        }
        if (later != null) {
            later.earlier = earlier;
        } else if (shipment.equals(last)) {
            last = earlier;
        }
        shipment.earlier = null;
        shipment.later = null;
    }

    List<Shipment> select(Predicate<Shipment> wanted) {
        List<Shipment> found = new ArrayList<>();
        for (Shipment each = first; each != null; each = each.later) {
            if (wanted.test(each)) {
                found.add(each);
            }
        }
        return found;
    }
}

package io.belfry.impl.publishing;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The pending publishes that are not settled, oldest first. They are linked to each other, which costs no hashing. Its owner locks it. */
final class PendingPublishList {
    private @Nullable PendingPublish first;
    private @Nullable PendingPublish last;

    void add(PendingPublish pendingPublish) {
        pendingPublish.earlier = last;
        if (last == null) {
            first = pendingPublish;
        } else {
            last.later = pendingPublish;
        }
        last = pendingPublish;
    }

    /** Does nothing for one that was never added. */
    void remove(PendingPublish pendingPublish) {
        PendingPublish earlier = pendingPublish.earlier;
        PendingPublish later = pendingPublish.later;
        if (earlier != null) {
            earlier.later = later;
        } else if (pendingPublish.equals(first)) {
            first = later;
        }
        if (later != null) {
            later.earlier = earlier;
        } else if (pendingPublish.equals(last)) {
            last = earlier;
        }
        pendingPublish.earlier = null;
        pendingPublish.later = null;
    }

    List<PendingPublish> select(Predicate<PendingPublish> wanted) {
        List<PendingPublish> found = new ArrayList<>();
        for (PendingPublish each = first; each != null; each = each.later) {
            if (wanted.test(each)) {
                found.add(each);
            }
        }
        return found;
    }
}

package io.belfry.topic.consumer;

import static io.belfry.model.internal.StoredForm.INT;
import static io.belfry.model.internal.StoredForm.LONG;

import io.belfry.model.internal.StoredForm;

/**
 * An entry that has been received, and its last lease, which may have ended.
 *
 * @param receive numbers the call that leased it
 * @param end by the log's time
 */
public record Lease(long position, int storedSize, int receives, long firstWallMillis, long receive, long end) {
    static final StoredForm<Lease> FORM = StoredForm.fields(Lease.class, LONG, INT, INT, LONG, LONG, LONG);

    Lease renewed(long newReceive, long newEnd) {
        int count = receives == Integer.MAX_VALUE ? receives : receives + 1;
        return new Lease(position, storedSize, count, firstWallMillis, newReceive, newEnd);
    }

    Lease endingAt(long newEnd) {
        return new Lease(position, storedSize, receives, firstWallMillis, receive, newEnd);
    }

    Lease uncounted() {
        return new Lease(position, storedSize, receives - 1, firstWallMillis, receive, end);
    }
}

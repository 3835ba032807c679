package io.belfry.topic.consumer;

import io.belfry.model.internal.StoredForm;

/**
 * An entry that has been received, and its last lease, which may have ended.
 *
 * @param key the hash of its key, or 0
 * @param receive numbers the call that leased it, or is 0
 * @param end by the log's time
 */
public record Lease(
        long position, long key, int storedSize, int receives, long firstWallMillis, long receive, long end) {
    /** Version 1 has no key. */
    static StoredForm<Lease> form(int version) {
        return new StoredForm<>(
                in -> new Lease(
                        in.readLong(),
                        version == 1 ? 0 : in.readLong(),
                        in.readInt(),
                        in.readInt(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong()),
                (out, lease) -> {
                    out.writeLong(lease.position);
                    if (version > 1) {
                        out.writeLong(lease.key);
                    }
                    out.writeInt(lease.storedSize);
                    out.writeInt(lease.receives);
                    out.writeLong(lease.firstWallMillis);
                    out.writeLong(lease.receive);
                    out.writeLong(lease.end);
                });
    }

    /** Whether it only stands for the entry's own delay. */
    boolean isDelay() {
        return receive == 0;
    }

    Lease renewed(long newReceive, long wallMillis, long newEnd) {
        int count = receives == Integer.MAX_VALUE ? receives : receives + 1;
        return new Lease(
                position, key, storedSize, count, isDelay() ? wallMillis : firstWallMillis, newReceive, newEnd);
    }

    Lease endingAt(long newEnd) {
        return new Lease(position, key, storedSize, receives, firstWallMillis, receive, newEnd);
    }

    Lease uncounted() {
        return new Lease(position, key, storedSize, receives - 1, firstWallMillis, receive, end);
    }
}

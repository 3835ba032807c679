package io.belfry.topic.state;

import io.belfry.model.internal.StoredForm;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/** The deduplication ids that a topic has had in the last five minutes, by their digests. */
final class RecentIds {
    private static final long WINDOW_MILLIS = 300_000;

    /** Ids are forgotten a second's worth at a time, so that they need few ticks. */
    private static final long STEP_MILLIS = 1000;

    private record Seen(long position, long until) {}

    private static final StoredForm<Map<UUID, Seen>> FORM = new StoredForm<UUID>(
                    in -> new UUID(in.readLong(), in.readLong()), (out, id) -> {
                        out.writeLong(id.getMostSignificantBits());
                        out.writeLong(id.getLeastSignificantBits());
                    })
            .mappedTo(new StoredForm<Seen>(in -> new Seen(in.readLong(), in.readLong()), (out, seen) -> {
                out.writeLong(seen.position);
                out.writeLong(seen.until);
            }));

    /** Oldest first. */
    private Map<UUID, Seen> ids = new LinkedHashMap<>();

    void restore(DataInput in) throws IOException {
        ids = FORM.read(in);
    }

    void write(DataOutput out) throws IOException {
        FORM.write(out, ids);
    }

    int size() {
        return ids.size();
    }

    /** The position of the entry that had this id, or 0. */
    long positionOf(UUID id) {
        Seen seen = ids.get(id);
        return seen == null ? 0 : seen.position;
    }

    void add(UUID id, long position, long now) {
        ids.put(id, new Seen(position, (now / STEP_MILLIS + 1) * STEP_MILLIS + WINDOW_MILLIS));
    }

    long due() {
        return ids.isEmpty() ? Long.MAX_VALUE : ids.values().iterator().next().until;
    }

    void expire(long now) {
        while (due() <= now) {
            ids.remove(ids.keySet().iterator().next());
            // A map keeps the table that it had at its largest.
            ids = ids.isEmpty() ? new LinkedHashMap<>() : ids;
        }
    }
}

package io.belfry.topic.consumer;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The entries that have been received and not deleted: those that are held, and those that are visible again. */
final class Leases {
    private static final Comparator<Lease> BY_END = (one, other) -> one.end() == other.end()
            ? Long.compare(one.position(), other.position())
            : Long.compare(one.end(), other.end());

    private final NavigableMap<Long, Lease> held = new TreeMap<>();
    private final NavigableSet<Lease> byEnd = new TreeSet<>(BY_END);
    private final NavigableMap<Long, Lease> returned = new TreeMap<>();

    void restore(DataInput in) throws IOException {
        Lease.FORM.readAll(in).forEach(this::hold);
        Lease.FORM.readAll(in).forEach(this::giveBack);
    }

    void write(DataOutput out) throws IOException {
        Lease.FORM.writeAll(out, held.values());
        Lease.FORM.writeAll(out, returned.values());
    }

    int heldCount() {
        return held.size();
    }

    int returnedCount() {
        return returned.size();
    }

    boolean isHeld(long position) {
        return held.containsKey(position);
    }

    @Nullable
    Lease of(long position) {
        Lease lease = held.get(position);
        return lease == null ? returned.get(position) : lease;
    }

    long heldFrom(long position) {
        return Objects.requireNonNullElse(held.ceilingKey(position), TopicConsumer.NONE);
    }

    long returnedFrom(long position) {
        return Objects.requireNonNullElse(returned.ceilingKey(position), TopicConsumer.NONE);
    }

    @Nullable
    Lease firstToEnd() {
        return byEnd.isEmpty() ? null : byEnd.first();
    }

    void hold(Lease lease) {
        held.put(lease.position(), lease);
        byEnd.add(lease);
    }

    void giveBack(Lease lease) {
        returned.put(lease.position(), lease);
    }

    @Nullable
    Lease remove(long position) {
        Lease lease = held.remove(position);
        if (lease == null) {
            return returned.remove(position);
        }
        byEnd.remove(lease);
        return lease;
    }

    void clear() {
        held.clear();
        byEnd.clear();
        returned.clear();
    }
}

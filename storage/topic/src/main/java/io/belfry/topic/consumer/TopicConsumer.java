package io.belfry.topic.consumer;

import static java.util.Objects.requireNonNull;

import io.belfry.topic.segment.TopicLog;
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

/** The entries of a topic's log that its consumer has yet to delete, and their leases. Those that were never received cost no heap each. */
public final class TopicConsumer {
    /** Stands for no position, and is beyond all. */
    public static final long NONE = Long.MAX_VALUE;

    private static final Comparator<Lease> BY_END = (one, other) -> one.end() == other.end()
            ? Long.compare(one.position(), other.position())
            : Long.compare(one.end(), other.end());

    private final TopicLog log;

    /** The entries that were never received. */
    private final PositionRuns fresh = new PositionRuns();

    private final NavigableMap<Long, Lease> held = new TreeMap<>();
    private final NavigableSet<Lease> heldByEnd = new TreeSet<>(BY_END);

    /** The entries that are visible again after a lease. */
    private final NavigableMap<Long, Lease> returned = new TreeMap<>();

    private long bytes;

    public TopicConsumer(TopicLog log) {
        this.log = log;
    }

    /** A snapshot has the count of its bytes before the log, and the rest after it. */
    public void restore(long storedBytes, DataInput in) throws IOException {
        bytes = storedBytes;
        fresh.restore(in);
        Lease.FORM.readAll(in).forEach(this::hold);
        Lease.FORM.readAll(in).forEach(lease -> returned.put(lease.position(), lease));
    }

    /** Without its {@link #bytes}. */
    public void write(DataOutput out) throws IOException {
        fresh.write(out);
        Lease.FORM.writeAll(out, held.values());
        Lease.FORM.writeAll(out, returned.values());
    }

    /** The bytes that its entries take in their segments. */
    public long bytes() {
        return bytes;
    }

    public long visible() {
        return fresh.size() + returned.size();
    }

    public int leased() {
        return held.size();
    }

    /** How many entries have been received and are still there. */
    public int received() {
        return held.size() + returned.size();
    }

    /** How many runs the entries that were never received form. */
    public int fragments() {
        return fresh.runCount();
    }

    public boolean isEmpty() {
        return bytes == 0;
    }

    /** The first entry from a position on, or {@link #NONE}. */
    public long from(long position) {
        return Math.min(visibleFrom(position), firstIn(held, position));
    }

    public long visibleFrom(long position) {
        return Math.min(fresh.from(position), firstIn(returned, position));
    }

    /** The first entry from a position on that is visible after a lease. */
    public long returnedFrom(long position) {
        return firstIn(returned, position);
    }

    /** The first entry from a position on that has been received. */
    public long receivedFrom(long position) {
        return Math.min(firstIn(returned, position), firstIn(held, position));
    }

    public boolean isLeased(long position) {
        return held.containsKey(position);
    }

    /** An entry's last lease, if it has had one. */
    public @Nullable Lease leaseOf(long position) {
        Lease lease = held.get(position);
        return lease == null ? returned.get(position) : lease;
    }

    public @Nullable Lease firstLeaseToEnd() {
        return heldByEnd.isEmpty() ? null : heldByEnd.first();
    }

    /** The log has a new entry. */
    public void add(long position, int storedSize) {
        fresh.add(position);
        bytes += storedSize;
    }

    /** Leases a visible entry. If {@code millis} is 0, it stays visible. */
    public Lease lease(long position, long receive, long wallMillis, long now, long millis) throws IOException {
        Lease last = takeLease(position);
        if (last == null) {
            last = new Lease(position, log.storedSize(position), 0, wallMillis, 0, 0);
            fresh.remove(position);
        }
        Lease lease = last.renewed(receive, now + millis);
        if (millis == 0) {
            returned.put(position, lease);
        } else {
            hold(lease);
        }
        return lease;
    }

    public void extend(long position, long end) {
        hold(requireNonNull(takeLease(position)).endingAt(end));
    }

    public void giveBack(long position) {
        returned.put(position, requireNonNull(takeLease(position)));
    }

    /** Like {@link #giveBack}, and the receive does not count. */
    public void undoLease(long position) {
        returned.put(position, requireNonNull(takeLease(position)).uncounted());
    }

    /** Removes an entry that is there, leased or not. */
    public void remove(long position) throws IOException {
        Lease lease = takeLease(position);
        if (lease == null) {
            bytes -= log.storedSize(position);
            fresh.remove(position);
        } else {
            bytes -= lease.storedSize();
        }
    }

    /** Removes all, without reading any, and tells how many there were. */
    public long clear() {
        long count = visible() + leased();
        fresh.clear();
        held.clear();
        heldByEnd.clear();
        returned.clear();

        bytes = 0;
        return count;
    }

    private void hold(Lease lease) {
        held.put(lease.position(), lease);
        heldByEnd.add(lease);
    }

    private @Nullable Lease takeLease(long position) {
        Lease lease = held.remove(position);
        if (lease == null) {
            return returned.remove(position);
        }
        heldByEnd.remove(lease);
        return lease;
    }

    private static long firstIn(NavigableMap<Long, Lease> leases, long from) {
        return Objects.requireNonNullElse(leases.ceilingKey(from), NONE);
    }
}

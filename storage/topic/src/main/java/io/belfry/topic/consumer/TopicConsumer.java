package io.belfry.topic.consumer;

import static java.util.Objects.requireNonNull;

import io.belfry.topic.segment.TopicLog;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The entries of a topic's log that its consumer has yet to delete, and their leases. Those that were never received cost no heap each. */
public final class TopicConsumer {
    /** Stands for no position, and is beyond all. */
    public static final long NONE = Long.MAX_VALUE;

    private final TopicLog log;
    private final PositionRuns fresh = new PositionRuns();
    private final Leases leases = new Leases();
    private long bytes;

    public TopicConsumer(TopicLog log) {
        this.log = log;
    }

    /** A snapshot has the count of its bytes before the log, and the rest after it. */
    public void restore(long storedBytes, DataInput in) throws IOException {
        bytes = storedBytes;
        fresh.restore(in);
        leases.restore(in);
    }

    /** Without its {@link #bytes}. */
    public void write(DataOutput out) throws IOException {
        fresh.write(out);
        leases.write(out);
    }

    /** The bytes that its entries take in their segments. */
    public long bytes() {
        return bytes;
    }

    public long visible() {
        return fresh.size() + leases.returnedCount();
    }

    public int leased() {
        return leases.heldCount();
    }

    /** How many entries have been received and are still there. */
    public int received() {
        return leases.heldCount() + leases.returnedCount();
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
        return Math.min(visibleFrom(position), leases.heldFrom(position));
    }

    public long visibleFrom(long position) {
        return Math.min(fresh.from(position), leases.returnedFrom(position));
    }

    /** The first entry from a position on that is visible after a lease. */
    public long returnedFrom(long position) {
        return leases.returnedFrom(position);
    }

    /** The first entry from a position on that has been received. */
    public long receivedFrom(long position) {
        return Math.min(leases.returnedFrom(position), leases.heldFrom(position));
    }

    public boolean isLeased(long position) {
        return leases.isHeld(position);
    }

    /** An entry's last lease, if it has had one. */
    public @Nullable Lease leaseOf(long position) {
        return leases.of(position);
    }

    public @Nullable Lease firstLeaseToEnd() {
        return leases.firstToEnd();
    }

    /** The log has a new entry. */
    public void add(long position, int storedSize) {
        fresh.add(position);
        bytes += storedSize;
    }

    /** Leases a visible entry. If {@code millis} is 0, it stays visible. */
    public Lease lease(long position, long receive, long wallMillis, long now, long millis) throws IOException {
        Lease last = leases.remove(position);
        if (last == null) {
            last = new Lease(position, log.storedSize(position), 0, wallMillis, 0, 0);
            fresh.remove(position);
        }
        Lease lease = last.renewed(receive, now + millis);
        if (millis == 0) {
            leases.giveBack(lease);
        } else {
            leases.hold(lease);
        }
        return lease;
    }

    public void extend(long position, long end) {
        leases.hold(requireNonNull(leases.remove(position)).endingAt(end));
    }

    public void giveBack(long position) {
        leases.giveBack(requireNonNull(leases.remove(position)));
    }

    /** Removes an entry that is there, leased or not. */
    public void remove(long position) throws IOException {
        Lease lease = leases.remove(position);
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
        leases.clear();

        bytes = 0;
        return count;
    }
}

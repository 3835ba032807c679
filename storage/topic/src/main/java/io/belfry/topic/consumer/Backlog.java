package io.belfry.topic.consumer;

import static java.util.Objects.requireNonNull;

import io.belfry.topic.segment.TopicLog;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entries of a topic's log that one consumer has yet to delete, and their leases. */
public final class Backlog {
    /** Stands for no position, and is beyond all. */
    public static final long NONE = Long.MAX_VALUE;

    private static final Comparator<Lease> BY_END = (one, other) -> one.end() == other.end()
            ? Long.compare(one.position(), other.position())
            : Long.compare(one.end(), other.end());

    /** One receive's way through the visible entries. Nothing but that receive changes the backlog until it is closed. */
    public final class Walk implements AutoCloseable {
        private long from;

        private Walk(long from) {
            this.from = from;
        }

        /** The next entry that it may lease, or {@link #NONE}. Without {@code fresh}, only one that has been received before. */
        public long next(boolean fresh) throws IOException {
            if (!log.isKeyed()) {
                long position = Math.min(fresh ? waiting.from(from) : NONE, firstIn(returned, from));
                from = position == NONE ? NONE : position + 1;
                return position;
            }
            for (Lease lease : returned.tailMap(from).values()) {
                if (keys.isFree(lease.key())) {
                    from = lease.position() + 1;
                    return lease.position();
                }
            }
            from = NONE;
            return fresh ? keys.next() : NONE;
        }

        @Override
        public void close() {
            keys.close();
        }
    }

    private final TopicLog log;

    /** The entries that were never received. */
    private final PositionSet waiting = new PositionSet();

    /** The entries that its filter has yet to look at. They are beyond all that wait. */
    private final PositionSet unfiltered = new PositionSet();

    private final NavigableMap<Long, Lease> held = new TreeMap<>();
    private final NavigableSet<Lease> heldByEnd = new TreeSet<>(BY_END);

    /** The entries that are visible again after a lease. */
    private final NavigableMap<Long, Lease> returned = new TreeMap<>();

    private final KeyLines keys;
    private long bytes;

    /** How many of the held ones wait for their own delay. */
    private int delayed;

    public Backlog(TopicLog log) {
        this.log = log;
        keys = new KeyLines(log, waiting);
    }

    /** A snapshot has its {@link #bytes} apart from the rest. */
    public void restore(long storedBytes, DataInput in, int version) throws IOException {
        bytes = storedBytes;
        waiting.restore(in, version);
        Lease.form(version).readAll(in).forEach(this::hold);
        Lease.form(version).readAll(in).forEach(this::show);
        if (version > 1) {
            unfiltered.restore(in, version);
            keys.restore(in);
        }
    }

    public void write(DataOutput out, int version) throws IOException {
        waiting.write(out, version);
        Lease.form(version).writeAll(out, held.values());
        Lease.form(version).writeAll(out, returned.values());
        if (version > 1) {
            unfiltered.write(out, version);
            keys.write(out);
        }
    }

    /** The bytes that its entries take in their segments. */
    public long bytes() {
        return bytes;
    }

    public long visible() {
        return waiting.size() + unfiltered.size() + returned.size();
    }

    public int leased() {
        return held.size();
    }

    public int delayed() {
        return delayed;
    }

    public long unfiltered() {
        return unfiltered.size();
    }

    /** How many entries have been received, or have had a delay of their own, and are still there. */
    public int received() {
        return held.size() + returned.size();
    }

    /** Whether the entries that were never received form so many runs. */
    public boolean hasFragments(int count) {
        return waiting.runCount(count) >= count;
    }

    /** At most how many KiB of heap it takes for entries that are not consecutive. */
    public int bitmapKibibytes() {
        return waiting.partialBlocks() + unfiltered.partialBlocks();
    }

    public boolean isEmpty() {
        return bytes == 0;
    }

    /** How many entries it has from one position to before another. */
    public long countBetween(long from, long to) {
        return waiting.countBetween(from, to)
                + held.subMap(from, to).size()
                + returned.subMap(from, to).size();
    }

    /** The first entry from a position on that its filter has passed, or {@link #NONE}. */
    public long from(long position) {
        return Math.min(waiting.from(position), receivedFrom(position));
    }

    /** The first entry from a position on that the log must keep for it. */
    public long keptFrom(long position) {
        return bytes == 0 ? NONE : Math.min(from(position), unfiltered.from(position));
    }

    /** The first entry from a position on that has been received. */
    public long receivedFrom(long position) {
        return Math.min(firstIn(returned, position), firstIn(held, position));
    }

    public long firstUnfiltered() {
        return unfiltered.from(0);
    }

    /** The first entry that a pusher, which keeps their order, must wait for. */
    public long firstHeldBack() {
        return Math.min(
                firstUnfiltered(),
                delayed == 0
                        ? NONE
                        : held.values().stream()
                                .filter(Lease::isDelay)
                                .findFirst()
                                .orElseThrow()
                                .position());
    }

    /** Whether a receive from a position on would find an entry or, among keys, get further in looking for one. */
    public boolean canLease(long from) {
        return log.isKeyed()
                ? returned.size() > keys.blocked() || keys.hasWork()
                : Math.min(waiting.from(from), firstIn(returned, from)) != NONE;
    }

    public boolean isLeased(long position) {
        return held.containsKey(position);
    }

    /** An entry's last lease, if it has had one. */
    public @Nullable Lease leaseOf(long position) {
        Lease lease = held.get(position);
        return lease == null ? returned.get(position) : lease;
    }

    /** Whether a receive may delete an entry that has been received: no later one has had it, or another of its key. */
    public boolean mayDelete(long position, long receive) {
        Lease lease = requireNonNull(leaseOf(position));
        return lease.receive() == receive && keys.isLatest(lease);
    }

    public @Nullable Lease firstLeaseToEnd() {
        return heldByEnd.isEmpty() ? null : heldByEnd.first();
    }

    /** The log has a new entry, which has passed the filter or has yet to meet it. */
    public void add(long position, int storedSize, boolean passed) {
        (passed ? waiting : unfiltered).add(position);
        bytes += storedSize;
    }

    /** The log has a new entry without a key, which has passed the filter and is hidden until a time. */
    public void addDelayed(long position, int storedSize, long end) {
        hold(new Lease(position, 0, storedSize, 0, 0, 0, end));
        bytes += storedSize;
    }

    /** The first unfiltered entry has passed. */
    public void pass() {
        long position = firstUnfiltered();
        unfiltered.remove(position);
        waiting.add(position);
    }

    /** Replaces its entries with those that some backlogs have from a position on. It may be among them. */
    public void replaceWith(List<Backlog> others, long from, boolean passed) throws IOException {
        PositionSet all = new PositionSet();
        for (Backlog other : others) {
            all.addAll(other.waiting, from);
            all.addAll(other.unfiltered, from);
            Stream.of(other.held, other.returned)
                    .flatMap(leases -> leases.tailMap(from).keySet().stream())
                    .forEach(position -> all.add(position, position + 1));
        }
        clear();
        (passed ? waiting : unfiltered).addAll(all, from);
        for (long run = all.from(from); run != NONE; ) {
            long end = all.endOfRun(run);
            bytes += log.storedSize(run, end);
            run = all.from(end);
        }
    }

    public Walk walk(long receive, long from) {
        keys.open(receive);
        return new Walk(from);
    }

    /** Leases a visible entry. If {@code millis} is 0, it stays visible. */
    public Lease lease(long position, long receive, long wallMillis, long now, long millis) throws IOException {
        Lease last = takeLease(position);
        if (last == null) {
            last = new Lease(position, log.key(position), log.storedSize(position), 0, 0, 0, 0);
            waiting.remove(position);
            keys.taken(position);
        }
        Lease lease = last.renewed(receive, wallMillis, now + millis);
        if (millis == 0) {
            show(lease);
        } else {
            hold(lease);
        }
        return lease;
    }

    public void extend(long position, long end) {
        hold(requireNonNull(takeLease(position)).endingAt(end));
    }

    public void giveBack(long position) {
        show(requireNonNull(takeLease(position)));
    }

    /** Like {@link #giveBack}, and the receive does not count. */
    public void undoLease(long position) {
        show(requireNonNull(takeLease(position)).uncounted());
    }

    /** Removes an entry that is there, leased or not. */
    public void remove(long position) throws IOException {
        Lease lease = takeLease(position);
        bytes -= lease == null ? log.storedSize(position) : lease.storedSize();
        if (lease == null && !unfiltered.remove(position)) {
            waiting.remove(position);
            keys.taken(position);
        }
    }

    /** Removes all, without reading any, and tells how many there were. */
    public long clear() {
        long count = visible() + leased();
        waiting.clear();
        unfiltered.clear();
        held.clear();
        heldByEnd.clear();
        returned.clear();
        keys.clear();
        bytes = 0;
        delayed = 0;
        return count;
    }

    private void hold(Lease lease) {
        held.put(lease.position(), lease);
        heldByEnd.add(lease);
        delayed += lease.isDelay() ? 1 : 0;
        keys.count(lease, 1, 0);
    }

    private void show(Lease lease) {
        returned.put(lease.position(), lease);
        keys.count(lease, 0, 1);
    }

    private @Nullable Lease takeLease(long position) {
        Lease lease = held.remove(position);
        if (lease != null) {
            heldByEnd.remove(lease);
            delayed -= lease.isDelay() ? 1 : 0;
            keys.count(lease, -1, 0);
            return lease;
        }
        lease = returned.remove(position);
        if (lease != null) {
            keys.count(lease, 0, -1);
        }
        return lease;
    }

    private static long firstIn(NavigableMap<Long, Lease> leases, long from) {
        return Objects.requireNonNullElse(leases.ceilingKey(from), NONE);
    }
}

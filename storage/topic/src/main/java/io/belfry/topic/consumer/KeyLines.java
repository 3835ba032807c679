package io.belfry.topic.consumer;

import static io.belfry.topic.consumer.Backlog.NONE;

import io.belfry.topic.segment.TopicLog;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Has one backlog's entries of each key leased in order, to one receive at a time. A cursor passes over the entries of keys
 * that are held, and only counts them; they are looked for again in the segments' indexes when their key is free. So it takes
 * heap for each key that has been received, and none for the entries behind it.
 */
final class KeyLines {
    /** How many slots of an index one receive may look at. Every replica stops at the same one, so these figures are part of the format. */
    private static final int STEPS = 1 << 18;

    /** What it costs to look at an entry by its position. */
    private static final int LOOKUP = 16;

    private static final class Line {
        final long key;
        int held;
        int returned;

        /** The last receive that has leased one of its entries. */
        long receive;

        /** How many of its entries the cursor has passed over. None is before {@link #from}. */
        long passed;

        long from;

        Line(long key) {
            this.key = key;
        }
    }

    private final TopicLog log;
    private final PositionSet waiting;
    private final Map<Long, Line> lines = new TreeMap<>();

    /** The lines that are free and have entries that were passed over, the oldest first. */
    private final NavigableSet<Line> ready =
            new TreeSet<>(Comparator.<Line>comparingLong(line -> line.from).thenComparingLong(line -> line.key));

    /** Every waiting entry before it has been passed over. */
    private long cursor;

    /** How many returned entries are of keys that are held. */
    private int blocked;

    // While a receive is under way: its number, the lines that it has leased from, and the steps that it has left.
    private long open;
    private final List<Line> opened = new ArrayList<>(0);
    private long steps;

    KeyLines(TopicLog log, PositionSet waiting) {
        this.log = log;
        this.waiting = waiting;
    }

    /** The leases are counted apart from this. */
    void restore(DataInput in) throws IOException {
        cursor = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
            Line line = unfile(in.readLong());
            line.receive = in.readLong();
            line.passed = in.readLong();
            line.from = in.readLong();
            file(line);
        }
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(cursor);
        out.writeInt(lines.size());
        for (Line line : lines.values()) {
            out.writeLong(line.key);
            out.writeLong(line.receive);
            out.writeLong(line.passed);
            out.writeLong(line.from);
        }
    }

    int blocked() {
        return blocked;
    }

    /** Whether a receive would find a waiting entry, or get further in looking for one. */
    boolean hasWork() {
        return !ready.isEmpty() || waiting.from(cursor) != NONE;
    }

    boolean isFree(long key) {
        Line line = lines.get(key);
        return line == null || isFree(line);
    }

    /** Whether no later receive has had an entry of its key. If one has, to delete this entry would change their order. */
    boolean isLatest(Lease lease) {
        Line line = lines.get(lease.key());
        return line == null || line.receive == lease.receive();
    }

    void open(long receive) {
        open = receive;
        steps = STEPS;
    }

    void close() {
        open = 0;
        opened.stream().filter(line -> line.held > 0).forEach(ready::remove);
        opened.clear();
    }

    /** The oldest waiting entry that the open receive may have, once it has had the returned ones; or NONE, also if it is out of steps. */
    long next() throws IOException {
        while (steps > 0) {
            steps -= LOOKUP;
            if (!ready.isEmpty()) {
                Line line = ready.first();
                long start = waiting.from(line.from);
                long found = log.nextOfKey(line.key, start);
                if (found == line.from) {
                    return found;
                }
                steps -= found - start;
                unfile(line.key).from = found;
                file(line);
                continue;
            }
            long position = waiting.from(cursor);
            if (position == NONE || isFree(log.key(position))) {
                return position;
            }
            Line line = unfile(log.key(position));
            line.from = line.passed++ == 0 ? position : line.from;
            file(line);
            cursor = position + 1;
        }
        return NONE;
    }

    /** An entry no longer waits. */
    void taken(long position) throws IOException {
        if (position < cursor) {
            Line line = unfile(log.key(position));
            line.passed--;
            line.from = position == line.from ? position + 1 : line.from;
            file(line);
        }
    }

    /** Counts a lease that has come to, or with -1 gone from, the held or the returned ones. */
    void count(Lease lease, int held, int returned) {
        if (lease.key() != 0) {
            Line line = unfile(lease.key());
            line.held += held;
            line.returned += returned;
            line.receive = Math.max(line.receive, lease.receive());
            file(line);
            if (open != 0) {
                opened.add(line);
            }
        }
    }

    void clear() {
        lines.clear();
        ready.clear();
        cursor = 0;
        blocked = 0;
    }

    private boolean isFree(Line line) {
        return line.held == 0 || line.receive == open;
    }

    /** Takes a line out of the figures that depend on it, to be changed and filed again. */
    private Line unfile(long key) {
        Line line = lines.computeIfAbsent(key, Line::new);
        ready.remove(line);
        blocked -= line.held > 0 ? line.returned : 0;
        return line;
    }

    private void file(Line line) {
        blocked += line.held > 0 ? line.returned : 0;
        if (line.passed > 0 && isFree(line)) {
            ready.add(line);
        }
        if (line.held == 0 && line.returned == 0 && line.passed == 0) {
            lines.remove(line.key);
        }
    }
}

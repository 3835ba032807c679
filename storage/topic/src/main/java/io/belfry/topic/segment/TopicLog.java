package io.belfry.topic.segment;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One topic's segments, in order. Positions start at 1. A segment is deleted once nobody keeps any of its entries. */
public final class TopicLog {
    private final long topic;
    private final SegmentStore store;
    private final LongUnaryOperator keptFrom;
    private final NavigableMap<Long, Segment> segments = new TreeMap<>();
    private long next = 1;
    private long diskBytes;
    private boolean keyed;

    /** No earlier than the wall time of any entry whose segment has been deleted. */
    private long latestDeletedPush = Long.MIN_VALUE;

    /** Makes one that asks {@code keptFrom} for the first entry, from a position on, that somebody keeps. */
    public TopicLog(long topic, SegmentStore store, LongUnaryOperator keptFrom) {
        this.topic = topic;
        this.store = store;
        this.keptFrom = keptFrom;
    }

    /** Version 1 has a count of each segment's live entries, and no wall times. */
    public void restore(DataInput in, int version) throws IOException {
        next = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
            Segment segment = new Segment(topic, in.readLong(), in.readLong());
            segment.count = in.readInt();
            if (version == 1) {
                in.readInt();
            } else {
                segment.latestPush = in.readLong();
            }
            segment.length = in.readInt();
            segments.put(segment.first, segment);
            diskBytes += segment.length;
            store.adopt(segment);
        }
        if (version > 1) {
            keyed = in.readBoolean();
            latestDeletedPush = in.readLong();
        }
    }

    /** Writes version 1 if it is given what counts the live entries between two positions. */
    public void write(DataOutput out, @Nullable LongBinaryOperator liveBetween) throws IOException {
        out.writeLong(next);
        out.writeInt(segments.size());
        for (Segment segment : segments.values()) {
            out.writeLong(segment.first);
            out.writeLong(segment.opened);
            out.writeInt(segment.count);
            if (liveBetween == null) {
                out.writeLong(segment.latestPush);
            } else {
                out.writeInt((int) liveBetween.applyAsLong(segment.first, segment.end()));
            }
            out.writeInt(segment.length);
        }
        if (liveBetween == null) {
            out.writeBoolean(keyed);
            out.writeLong(latestDeletedPush);
        }
    }

    /** Replaces what it knows of its entries' wall times with one bound, as a replica must that was loaded from version 1. */
    public void assumePushedBy(long wallMillis) {
        segments.values().forEach(segment -> segment.latestPush = wallMillis);
        long stored =
                segments.values().stream().mapToLong(segment -> segment.count).sum();
        latestDeletedPush = stored < next - 1 ? wallMillis : Long.MIN_VALUE;
    }

    /** The position that the next entry gets. */
    public long next() {
        return next;
    }

    public long diskBytes() {
        return diskBytes;
    }

    public int segmentCount() {
        return segments.size();
    }

    /** Whether it has ever had an entry with a key. */
    public boolean isKeyed() {
        return keyed;
    }

    /** An entry that is larger than a segment gets one to itself. */
    public void append(long time, StoredEntry payload, int maxPartSize) throws IOException {
        Segment tail = segments.isEmpty() ? null : segments.lastEntry().getValue();
        if (tail == null
                || !isTail(tail)
                || tail.count == Segment.MAX_ENTRIES
                || tail.length + payload.storedSize() > maxPartSize) {
            deleteEmptyTail();
            tail = new Segment(topic, next, time);
            store.create(tail);
            segments.put(next, tail);
            diskBytes += tail.length;
        }
        store.append(tail, time, payload);
        keyed |= payload.key() != 0;
        diskBytes += payload.storedSize();
        next++;
    }

    public int storedSize(long position) throws IOException {
        Segment segment = reach(position);
        return store.indexOf(segment).storedSize((int) (position - segment.first));
    }

    /** The bytes of the entries from one position to before another. It reads only the segments at the ends. */
    public long storedSize(long from, long to) throws IOException {
        long bytes = 0;
        for (Segment segment : segments.subMap(segmentOf(from).first, to).values()) {
            bytes += offsetOf(segment, to) - offsetOf(segment, from);
        }
        return bytes;
    }

    /** The hash of an entry's key, or 0. */
    public long key(long position) throws IOException {
        if (!keyed) {
            return 0;
        }
        Segment segment = segmentOf(position);
        return store.indexOf(segment).key((int) (position - segment.first));
    }

    /** The first entry with a key from a position on, or else the end of that position's segment. */
    public long nextOfKey(long key, long position) throws IOException {
        Segment segment = segmentOf(position);
        return segment.first + store.indexOf(segment).nextOfKey(key, (int) (position - segment.first));
    }

    /** The log's time when an entry came. */
    public long time(long position) throws IOException {
        Segment segment = segmentOf(position);
        return store.indexOf(segment).time((int) (position - segment.first));
    }

    /** No later than {@link #time} of any entry from a position on, and known without reading. */
    public long earliestTime(long position) {
        Map.Entry<Long, Segment> segment = segments.floorEntry(position);
        segment = segment == null ? segments.firstEntry() : segment;
        return segment == null ? Long.MAX_VALUE : segment.getValue().opened;
    }

    /** The position from which all entries are on disk, kept or not, and came after a time of the log. */
    public long storedSince(long time) throws IOException {
        long position = next;
        for (Segment segment : segments.descendingMap().values()) {
            if (segment.end() != position) {
                break;
            }
            position = segment.first
                    + (segment.opened > time ? 0 : store.indexOf(segment).firstAfter(time));
        }
        return position;
    }

    /** The search of the first segment from a position on that may have an entry pushed at or after a wall time, if any may. */
    public @Nullable TimeSearch search(long from, long wallMillis) throws IOException {
        for (Segment segment : segments.tailMap(from).values()) {
            if (segment.latestPush >= wallMillis) {
                return store.search(segment, wallMillis);
            }
        }
        return null;
    }

    public boolean mayHaveDeletedSince(long wallMillis) {
        return latestDeletedPush >= wallMillis;
    }

    /** Where an entry can be read without this object. */
    public EntryLocation locate(long position) throws IOException {
        return store.locate(reach(position), position);
    }

    /** The payload may be damaged. */
    public StoredEntry read(long position) throws IOException {
        return store.read(segmentOf(position), position);
    }

    /** Throws unless the payload is intact. */
    public StoredEntry readIntact(long position) throws IOException {
        StoredEntry payload = read(position);
        if (!payload.isIntact()) {
            throw new SegmentDamage(segmentOf(position), "the checksum of entry " + position + " is wrong");
        }
        return payload;
    }

    /** Somebody no longer keeps an entry. An emptied tail stays, or a topic that keeps up would make a file for each entry. */
    public void release(long position) throws IOException {
        Segment segment = segmentOf(position);
        if (!isTail(segment) && isEmpty(segment)) {
            delete(segment);
        }
    }

    /** Somebody has given up many entries at once. */
    public void releaseAll() throws IOException {
        for (Segment segment : List.copyOf(segments.values())) {
            release(segment.first);
        }
    }

    public boolean hasEmptyTail() {
        return !segments.isEmpty() && isEmpty(segments.lastEntry().getValue());
    }

    public void deleteEmptyTail() throws IOException {
        if (hasEmptyTail()) {
            delete(segments.lastEntry().getValue());
        }
    }

    /** Finds an entry's segment. At its start and its middle it starts to index the next one, which that reader will need soon. */
    private Segment reach(long position) throws IOException {
        Segment segment = segmentOf(position);
        if (position == segment.first || position == segment.first + segment.count / 2) {
            Map.Entry<Long, Segment> following = segments.higherEntry(segment.first);
            if (following != null && !isTail(following.getValue())) {
                store.readAhead(following.getValue());
            }
        }
        return segment;
    }

    private int offsetOf(Segment segment, long position) throws IOException {
        if (position >= segment.end()) {
            return segment.length;
        }
        return position <= segment.first
                ? SegmentIndex.PREAMBLE.length
                : store.indexOf(segment).start((int) (position - segment.first));
    }

    private boolean isEmpty(Segment segment) {
        return keptFrom.applyAsLong(segment.first) >= segment.end();
    }

    private boolean isTail(Segment segment) {
        return segment.end() == next;
    }

    private Segment segmentOf(long position) {
        return requireNonNull(segments.floorEntry(position)).getValue();
    }

    private void delete(Segment segment) throws IOException {
        segments.remove(segment.first);
        diskBytes -= segment.length;
        latestDeletedPush = Math.max(latestDeletedPush, segment.latestPush);
        store.delete(segment);
    }
}

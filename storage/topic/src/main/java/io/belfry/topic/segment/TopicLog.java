package io.belfry.topic.segment;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One topic's segments, in order. Positions start at 1. It counts each segment's live entries, and deletes it with the last. */
public final class TopicLog {
    private final long topic;
    private final SegmentStore store;
    private final NavigableMap<Long, Segment> segments = new TreeMap<>();
    private long next = 1;
    private long diskBytes;

    /** Not replicated: the first position of the segment that was last read. */
    private long reached;

    public TopicLog(long topic, SegmentStore store) {
        this.topic = topic;
        this.store = store;
    }

    public void restore(DataInput in) throws IOException {
        next = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
            Segment segment = Segment.read(topic, in);
            segments.put(segment.first, segment);
            diskBytes += segment.length;
            store.adopt(segment);
        }
    }

    public void write(DataOutput out) throws IOException {
        out.writeLong(next);
        out.writeInt(segments.size());
        for (Segment segment : segments.values()) {
            segment.write(out);
        }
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

    /** An entry that is larger than a segment gets one to itself. */
    public void append(long time, StoredEntry payload, int maxPartSize) throws IOException {
        Segment tail = segments.isEmpty() ? null : segments.lastEntry().getValue();
        if (tail == null
                || !isTail(tail)
                || tail.count == Segment.MAX_ENTRIES
                || tail.length + payload.storedSize() > maxPartSize) {
            if (tail != null && tail.live == 0) {
                delete(tail);
            }
            tail = new Segment(topic, next, time);
            store.create(tail);
            segments.put(next, tail);
            diskBytes += tail.length;
        }
        store.append(tail, time, payload);
        tail.live++;
        diskBytes += payload.storedSize();
        next++;
    }

    public int storedSize(long position) throws IOException {
        Segment segment = reach(position);
        return store.indexOf(segment).storedSize((int) (position - segment.first));
    }

    /** The log's time when an entry came. */
    public long time(long position) throws IOException {
        Segment segment = segmentOf(position);
        return store.indexOf(segment).time((int) (position - segment.first));
    }

    /** No later than {@link #time}, and known without reading. */
    public long earliestTime(long position) {
        return segmentOf(position).opened;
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

    /** An entry has gone. An emptied tail stays, or a topic that keeps up would make a file for each entry. */
    public void release(long position) throws IOException {
        Segment segment = segmentOf(position);
        if (--segment.live == 0 && !isTail(segment)) {
            delete(segment);
        }
    }

    public boolean hasEmptyTail() {
        return !segments.isEmpty() && segments.lastEntry().getValue().live == 0;
    }

    public void deleteEmptyTail() throws IOException {
        if (hasEmptyTail()) {
            delete(segments.lastEntry().getValue());
        }
    }

    public void clear() throws IOException {
        for (Segment segment : List.copyOf(segments.values())) {
            delete(segment);
        }
    }

    /** Finds an entry's segment, and starts to index the next one, which a reader will need soon. */
    private Segment reach(long position) throws IOException {
        Segment segment = segmentOf(position);
        if (segment.first != reached) {
            reached = segment.first;
            Map.Entry<Long, Segment> following = segments.higherEntry(reached);
            if (following != null && !isTail(following.getValue())) {
                store.readAhead(following.getValue());
            }
        }
        return segment;
    }

    private boolean isTail(Segment segment) {
        return segment.first + segment.count == next;
    }

    private Segment segmentOf(long position) {
        return requireNonNull(segments.floorEntry(position)).getValue();
    }

    private void delete(Segment segment) throws IOException {
        segments.remove(segment.first);
        diskBytes -= segment.length;
        store.delete(segment);
    }
}

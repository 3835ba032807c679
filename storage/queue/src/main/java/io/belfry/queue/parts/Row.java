package io.belfry.queue.parts;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One FIFO's parts, in order. Positions start at 1. It counts each part's live entries, and deletes it with the last. */
public final class Row {
    private final long fifo;
    private final PartStore store;
    private final NavigableMap<Long, Part> parts = new TreeMap<>();
    private long next = 1;
    private long diskBytes;

    public Row(long fifo, PartStore store) {
        this.fifo = fifo;
        this.store = store;
    }

    public void restore(DataInput in) throws IOException {
        next = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
            Part part = Part.read(fifo, in);
            parts.put(part.first, part);
            diskBytes += part.length;
            store.adopt(part);
        }
    }

    public void write(DataOutput out) throws IOException {
        out.writeLong(next);
        out.writeInt(parts.size());
        for (Part part : parts.values()) {
            part.write(out);
        }
    }

    /** The position that the next entry gets. */
    public long next() {
        return next;
    }

    public long diskBytes() {
        return diskBytes;
    }

    public int partCount() {
        return parts.size();
    }

    /** An entry that is larger than a part gets one to itself. */
    public void append(long time, Payload payload, int maxPartSize) throws IOException {
        Part tail = parts.isEmpty() ? null : parts.lastEntry().getValue();
        if (tail == null
                || !isTail(tail)
                || tail.count == Part.MAX_ENTRIES
                || tail.length + payload.storedSize() > maxPartSize) {
            if (tail != null && tail.live == 0) {
                delete(tail);
            }
            tail = new Part(fifo, next, time);
            store.create(tail);
            parts.put(next, tail);
            diskBytes += tail.length;
        }
        store.append(tail, time, payload);
        tail.live++;
        diskBytes += payload.storedSize();
        next++;
    }

    public int storedSize(long position) throws IOException {
        Part part = partOf(position);
        return store.indexOf(part).storedSize((int) (position - part.first));
    }

    /** The log's time when an entry came. */
    public long time(long position) throws IOException {
        Part part = partOf(position);
        return store.indexOf(part).time((int) (position - part.first));
    }

    /** No later than {@link #time}, and known without reading. */
    public long earliestTime(long position) {
        return partOf(position).opened;
    }

    /** The payload may be damaged. */
    public Payload read(long position) throws IOException {
        return store.read(partOf(position), position);
    }

    /** Throws unless the payload is intact. */
    public Payload readIntact(long position) throws IOException {
        Payload payload = read(position);
        if (!payload.isIntact()) {
            throw new Damage(partOf(position), "the checksum of entry " + position + " is wrong");
        }
        return payload;
    }

    /** An entry has gone. An emptied tail stays, or a FIFO that keeps up would make a file for each entry. */
    public void release(long position) throws IOException {
        Part part = partOf(position);
        if (--part.live == 0 && !isTail(part)) {
            delete(part);
        }
    }

    public boolean hasEmptyTail() {
        return !parts.isEmpty() && parts.lastEntry().getValue().live == 0;
    }

    public void deleteEmptyTail() throws IOException {
        if (hasEmptyTail()) {
            delete(parts.lastEntry().getValue());
        }
    }

    public void clear() throws IOException {
        for (Part part : List.copyOf(parts.values())) {
            delete(part);
        }
    }

    private boolean isTail(Part part) {
        return part.first + part.count == next;
    }

    private Part partOf(long position) {
        return requireNonNull(parts.floorEntry(position)).getValue();
    }

    private void delete(Part part) throws IOException {
        parts.remove(part.first);
        diskBytes -= part.length;
        store.delete(part);
    }
}

package io.belfry.topic.segment;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntSupplier;

/** The segments of all topics. It keeps the indexes of those in use, within a bound, so a backlog costs no heap. */
public final class SegmentStore {
    private static final int MAX_INDEXED_ENTRIES = 1_000_000;

    /** What an index costs beside its entries, in entries. */
    private static final int INDEX_WEIGHT = 32;

    private static final int READ_AHEAD = 8;

    private final SegmentFiles disk;
    private final IntSupplier stores;
    private final Map<Segment, SegmentIndex> indexes = new LinkedHashMap<>(16, 0.75f, true);
    private final Set<Segment> segments = new HashSet<>();
    private final Executor readers;

    /** The indexes that other threads are reading, or have read and nobody has needed yet. */
    private final Map<Segment, CompletableFuture<SegmentIndex>> ahead = new LinkedHashMap<>();

    private int indexed;
    private long bytes;
    private long deletedBytes;

    /** Makes one that reads ahead on these threads, and is one of so many {@code stores} on its member. */
    public SegmentStore(Executor readers, IntSupplier stores) {
        this.stores = stores;
        this.disk = new SegmentFiles(stores);
        this.readers = readers;
    }

    public void open(Path folder) {
        disk.open(folder);
    }

    public boolean isOpen() {
        return disk.isOpen();
    }

    public void close() {
        disk.close();
        indexes.clear();
        ahead.clear();
        indexed = 0;
    }

    /** Forgets every segment, and leaves the files. */
    public void reset() {
        close();
        segments.clear();
        bytes = 0;
    }

    /** Lets go of the files that {@link #retain} has named. */
    public void release() throws IOException {
        disk.release();
    }

    /** Writes what is buffered, and gives each file's length by its name. Those files stay until they are released. */
    public Map<String, Long> retain() throws IOException {
        disk.flush();
        disk.retain();
        Map<String, Long> files = new TreeMap<>();
        segments.forEach(segment -> files.put(segment.name(), (long) segment.length));
        return files;
    }

    public int count() {
        return segments.size();
    }

    public long bytes() {
        return bytes;
    }

    public long deletedBytes() {
        return deletedBytes;
    }

    /** Takes a segment that a snapshot names. */
    void adopt(Segment segment) {
        segments.add(segment);
        bytes += segment.length;
    }

    void create(Segment segment) throws IOException {
        disk.create(segment);
        disk.append(segment, SegmentIndex.PREAMBLE);
        adopt(segment);
        remember(segment, new SegmentIndex());
    }

    void append(Segment segment, long time, StoredEntry payload) throws IOException {
        EntryHeader header = new EntryHeader(payload.bytes().length, time, payload.checksum(), payload.key());
        disk.append(segment, header.encode(segment, segment.first + segment.count));
        disk.append(segment, payload.bytes());
        segment.count++;
        segment.latestPush = Math.max(segment.latestPush, payload.pushedMillis());
        bytes += payload.storedSize();
        SegmentIndex index = indexes.get(segment);
        if (index != null) {
            index.add(header);
            indexed++;
            shed();
        }
    }

    SegmentIndex indexOf(Segment segment) throws IOException {
        SegmentIndex index = indexes.get(segment);
        if (index == null) {
            CompletableFuture<SegmentIndex> early = ahead.remove(segment);
            index = early != null && early.isDone() && !early.isCompletedExceptionally()
                    ? early.join()
                    : SegmentIndex.scan(disk::read, segment);
            remember(segment, index);
        }
        return index;
    }

    /** Has another thread index a segment that gets no more entries, so that the command which first needs it does not wait for the disk. */
    void readAhead(Segment sealed) throws IOException {
        if (indexes.containsKey(sealed) || ahead.containsKey(sealed)) {
            return;
        }
        if (ahead.size() == READ_AHEAD) {
            ahead.remove(ahead.keySet().iterator().next());
        }
        Path file = disk.written(sealed);
        ahead.put(sealed, CompletableFuture.supplyAsync(() -> SegmentIndex.scan(file, sealed), readers));
    }

    EntryLocation locate(Segment segment, long position) throws IOException {
        SegmentIndex index = indexOf(segment);
        int slot = (int) (position - segment.first);
        return new EntryLocation(segment, disk.written(segment), position, index.start(slot), index.storedSize(slot));
    }

    TimeSearch search(Segment segment, long wallMillis) throws IOException {
        return new TimeSearch(segment, disk.written(segment), segment.end(), wallMillis);
    }

    /** The payload may be damaged. */
    StoredEntry read(Segment segment, long position) throws IOException {
        int start = indexOf(segment).start((int) (position - segment.first));
        EntryHeader header =
                EntryHeader.read(segment, position, (offset, length) -> disk.read(segment, start + offset, length));
        return header.with(disk.read(segment, start + header.size(), header.length()));
    }

    void delete(Segment segment) throws IOException {
        forgetIndex(segment);
        ahead.remove(segment);
        segments.remove(segment);
        bytes -= segment.length;
        deletedBytes += segment.length;
        disk.delete(segment);
    }

    private void remember(Segment segment, SegmentIndex index) {
        indexes.put(segment, index);
        indexed += INDEX_WEIGHT + index.size();
        shed();
    }

    private void shed() {
        // Two always stay, or a reader and a writer would each have the other's index read again.
        while (indexed > MAX_INDEXED_ENTRIES / stores.getAsInt() && indexes.size() > 2) {
            forgetIndex(indexes.keySet().iterator().next());
        }
    }

    private void forgetIndex(Segment segment) {
        SegmentIndex index = indexes.remove(segment);
        if (index != null) {
            indexed -= INDEX_WEIGHT + index.size();
        }
    }
}

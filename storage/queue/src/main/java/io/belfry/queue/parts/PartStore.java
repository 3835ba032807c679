package io.belfry.queue.parts;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The parts of all FIFOs. It keeps the indexes of those in use, within a bound, so a backlog costs no heap. */
public final class PartStore {
    private static final int MAX_INDEXED_ENTRIES = 500_000;

    /** What an index costs beside its entries, in entries. */
    private static final int INDEX_WEIGHT = 32;

    private final Disk disk = new Disk();
    private final Map<Part, Index> indexes = new LinkedHashMap<>(16, 0.75f, true);
    private final Set<Part> parts = new HashSet<>();
    private int indexed;
    private long bytes;
    private long deletedBytes;

    public void open(Path folder) {
        disk.open(folder);
    }

    public boolean isOpen() {
        return disk.isOpen();
    }

    public void close() {
        disk.close();
        indexes.clear();
        indexed = 0;
    }

    /** Forgets every part, and leaves the files. */
    public void reset() {
        close();
        parts.clear();
        bytes = 0;
    }

    /** Writes what is buffered, and gives each file's length by its name. */
    public Map<String, Long> flush() throws IOException {
        disk.flush();
        Map<String, Long> files = new TreeMap<>();
        parts.forEach(part -> files.put(part.name(), (long) part.length));
        return files;
    }

    public int count() {
        return parts.size();
    }

    public long bytes() {
        return bytes;
    }

    public long deletedBytes() {
        return deletedBytes;
    }

    /** Takes a part that a snapshot names. */
    void adopt(Part part) {
        parts.add(part);
        bytes += part.length;
    }

    void create(Part part) throws IOException {
        disk.create(part);
        disk.append(part, Index.PREAMBLE);
        adopt(part);
        remember(part, new Index());
    }

    void append(Part part, long time, Payload payload) throws IOException {
        Header header = new Header(payload.bytes().length, time, payload.checksum());
        disk.append(part, header.encode(part, part.first + part.count));
        disk.append(part, payload.bytes());
        part.count++;
        bytes += payload.storedSize();
        Index index = indexes.get(part);
        if (index != null) {
            index.add(header);
            indexed++;
            shed();
        }
    }

    Index indexOf(Part part) throws IOException {
        Index index = indexes.get(part);
        if (index == null) {
            index = Index.scan(disk, part);
            remember(part, index);
        }
        return index;
    }

    /** The payload may be damaged. */
    Payload read(Part part, long position) throws IOException {
        int start = indexOf(part).start((int) (position - part.first));
        Header header = Header.decode(part, position, disk.read(part, start, Header.BYTES));
        return new Payload(disk.read(part, start + Header.BYTES, header.length()), header.payloadChecksum());
    }

    void delete(Part part) throws IOException {
        forgetIndex(part);
        parts.remove(part);
        bytes -= part.length;
        deletedBytes += part.length;
        disk.delete(part);
    }

    private void remember(Part part, Index index) {
        indexes.put(part, index);
        indexed += INDEX_WEIGHT + index.size();
        shed();
    }

    private void shed() {
        while (indexed > MAX_INDEXED_ENTRIES) {
            forgetIndex(indexes.keySet().iterator().next());
        }
    }

    private void forgetIndex(Part part) {
        Index index = indexes.remove(part);
        if (index != null) {
            indexed -= INDEX_WEIGHT + index.size();
        }
    }
}

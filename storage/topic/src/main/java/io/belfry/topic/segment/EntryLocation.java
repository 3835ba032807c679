package io.belfry.topic.segment;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where an entry's bytes are. Segments are only appended to, so any thread can read them there until the file is deleted. */
public record EntryLocation(Segment segment, Path file, long position, int start, int storedSize) {
    /** Neighbours are read in one call, up to so many bytes. */
    private static final int RUN_BYTES = 256 << 10;

    /** The intact entries among these, by their positions. One that is damaged or gone is left out. */
    public static Map<Long, StoredEntry> readAll(List<EntryLocation> locations) {
        Map<Long, StoredEntry> entries = new HashMap<>();
        int from = 0;
        for (int to = 1; to <= locations.size(); to++) {
            if (to == locations.size() || !locations.get(to).extendsRun(locations.get(from), locations.get(to - 1))) {
                readRun(locations.subList(from, to), entries);
                from = to;
            }
        }
        return entries;
    }

    private boolean extendsRun(EntryLocation first, EntryLocation last) {
        return segment.equals(last.segment)
                && position == last.position + 1
                && start + storedSize - first.start <= RUN_BYTES;
    }

    private static void readRun(List<EntryLocation> run, Map<Long, StoredEntry> entries) {
        EntryLocation first = run.get(0);
        byte[] bytes = new byte[run.stream().mapToInt(EntryLocation::storedSize).sum()];
        // Not a channel, which an interrupt of the reader's thread would close.
        try (var in = new RandomAccessFile(first.file.toFile(), "r")) {
            in.seek(first.start);
            in.readFully(bytes);
            for (EntryLocation each : run) {
                int at = each.start - first.start;
                EntryHeader header = EntryHeader.read(
                        each.segment,
                        each.position,
                        (offset, length) -> Arrays.copyOfRange(bytes, at + offset, at + offset + length));
                StoredEntry entry = header.with(Arrays.copyOfRange(bytes, at + header.size(), at + each.storedSize));
                if (entry.isIntact()) {
                    entries.put(each.position, entry);
                }
            }
        } catch (IOException e) {
            // The caller asks the topic's log for the rest, which tells an entry that has gone from one that is
            // damaged.
        }
    }
}

package io.belfry.topic.segment;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A search for a time in one segment, which any thread can make without the state or its lock. */
public record TimeSearch(Segment segment, Path file, long end, long wallMillis) {
    /** The position of the first entry that was pushed at or after the time, or else {@link #end}. A damaged entry may be the one. */
    public long run() throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file), 64 << 10)) {
            in.skipNBytes(SegmentIndex.PREAMBLE.length);
            for (long position = segment.first; position < end; position++) {
                StoredEntry entry = SegmentCheck.next(in, segment, position);
                if (!entry.isIntact() || entry.pushedMillis() >= wallMillis) {
                    return position;
                }
            }
            return end;
        } catch (NoSuchFileException deletedMeanwhile) {
            return end;
        }
    }
}

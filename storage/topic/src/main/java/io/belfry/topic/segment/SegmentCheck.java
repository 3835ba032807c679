package io.belfry.topic.segment;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks a whole segment by itself, without the state or its lock. */
public final class SegmentCheck {
    private static final Pattern NAME = Pattern.compile("([0-9]{1,18})-([0-9]{1,18})\\.part");

    private SegmentCheck() {}

    /** Describes the damage in the first {@code length} bytes of a segment file, if any. A deleted file counts as sound. */
    public static Optional<String> findDamage(Path file, long length) {
        Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
        if (!name.matches()) {
            return Optional.empty();
        }
        Segment segment = new Segment(Long.parseLong(name.group(1)), Long.parseLong(name.group(2)), 0);
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            if (!Arrays.equals(in.readNBytes(SegmentIndex.PREAMBLE.length), SegmentIndex.PREAMBLE)) {
                throw new SegmentDamage(segment, "it does not start as a part does");
            }
            long position = segment.first;
            for (long read = SegmentIndex.PREAMBLE.length; read < length; position++) {
                StoredEntry payload = next(in, segment, position);
                if (!payload.isIntact()) {
                    throw new SegmentDamage(segment, "the checksum of entry " + position + " is wrong");
                }
                read += payload.storedSize();
            }
            return Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** Reads the entry that a stream is at. Its payload may be damaged. */
    static StoredEntry next(InputStream in, Segment segment, long position) throws IOException {
        EntryHeader header =
                EntryHeader.read(segment, position, (offset, length) -> Arrays.copyOf(in.readNBytes(length), length));
        return header.with(in.readNBytes(header.length()));
    }
}

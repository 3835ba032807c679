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

/** Reads a whole segment by itself, without the state or its lock. */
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
                EntryHeader header = EntryHeader.decode(
                        segment, position, Arrays.copyOf(in.readNBytes(EntryHeader.BYTES), EntryHeader.BYTES));
                StoredEntry payload = new StoredEntry(in.readNBytes(header.length()), header.payloadChecksum());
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
}

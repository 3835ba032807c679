package io.belfry.log.disk;

import io.belfry.log.internal.ReplicaFailure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the log before Ratis does. Ratis can only refuse any bad entry, or drop everything from the first on. A bad
 * entry with no good one after it is taken for one that a crash tore, and is cut off; any other is damage.
 */
record LogCheck(Path folder) {
    private static final Logger LOG = LoggerFactory.getLogger(LogCheck.class);
    private static final Pattern SEGMENT =
            Pattern.compile("log_(?:inprogress_([0-9]{1,18})|([0-9]{1,18})-([0-9]{1,18}))");
    private static final byte[] HEADER = "RaftLog1".getBytes(StandardCharsets.US_ASCII);
    private static final long OPEN = -1;

    /** An entry starts with its term, which Protocol Buffers leads with this byte. */
    private static final byte TERM_TAG = 0x08;

    /** Its index follows, unless that is 0. */
    private static final byte INDEX_TAG = 0x10;

    /** Limits the checksumming of a torn tail to this many times the file's size: user data can look like an entry at every offset. */
    private static final int PASSES = 16;

    private record Segment(Path file, long first, long last) {}

    static boolean isOpenSegment(Path file) {
        return String.valueOf(file.getFileName()).startsWith("log_inprogress_");
    }

    /** Returns the last index that the snapshot and the log cover. */
    long run(List<Path> files, long snapshotIndex) throws IOException {
        List<Segment> segments = new ArrayList<>();
        for (Path file : files) {
            Matcher name = SEGMENT.matcher(String.valueOf(file.getFileName()));
            if (name.matches()) {
                segments.add(
                        name.group(1) != null
                                ? new Segment(file, Long.parseLong(name.group(1)), OPEN)
                                : new Segment(file, Long.parseLong(name.group(2)), Long.parseLong(name.group(3))));
            }
        }
        segments.sort(Comparator.comparingLong(Segment::first));
        long covered = snapshotIndex;
        for (Segment segment : segments) {
            if (segment.first() > covered + 1) {
                throw ReplicaFailure.damage(
                        folder, "no snapshot or segment holds entry " + (covered + 1) + " of the log");
            }
            covered = Math.max(covered, segment.first() + entriesOf(segment) - 1);
        }
        return covered;
    }

    private long entriesOf(Segment segment) throws IOException {
        byte[] bytes = Files.readAllBytes(segment.file());
        boolean headed =
                bytes.length >= HEADER.length && Arrays.equals(bytes, 0, HEADER.length, HEADER, 0, HEADER.length);
        int end = headed ? HEADER.length : 0;
        long entries = 0;
        for (int next; headed && (next = endOfEntry(bytes, end)) > 0; end = next) {
            entries++;
        }
        int written = bytes.length;
        while (written > end && bytes[written - 1] == 0) {
            written--;
        }
        boolean damaged = segment.last() == OPEN
                ? mayHoldAnEntry(bytes, end + 1, written, segment.first())
                : written > end || entries != segment.last() - segment.first() + 1;
        if (damaged) {
            throw ReplicaFailure.damage(folder, segment.file().getFileName() + " is bad from byte " + end);
        }
        if (written > end) {
            LOG.warn("The last {} bytes of {} were torn by a crash, and are cut off.", written - end, segment.file());
            new ReplicaFolder(folder).markAbstaining();
            try (FileChannel file = FileChannel.open(segment.file(), StandardOpenOption.WRITE)) {
                file.truncate(end).force(true);
            }
        }
        return entries;
    }

    /** Whether a valid entry starts in this range. Also true if that cannot be decided in linear time, so that nothing is cut off. */
    private static boolean mayHoldAnEntry(byte[] bytes, int from, int to, long firstIndex) {
        long allowance = (long) PASSES * bytes.length;
        for (int start = from; start < to; start++) {
            int end = checksumPlace(bytes, start);
            if (end > 0 && (start == HEADER.length || hasIndexFrom(firstIndex, bytes, start, end))) {
                allowance -= end - start;
                if (allowance < 0 || endOfEntry(bytes, start) > 0) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean hasIndexFrom(long first, byte[] bytes, int start, int end) {
        int tag = afterVarint(bytes, afterVarint(bytes, start) + 1);
        long index = tag < end && bytes[tag] == INDEX_TAG ? varint(bytes, tag + 1) : -1;
        return index >= first && index - first < bytes.length;
    }

    /** An entry is its length as a varint, its bytes, and the CRC32C of both. Returns 0 if none starts here. */
    private static int endOfEntry(byte[] bytes, int start) {
        int end = checksumPlace(bytes, start);
        if (end == 0) {
            return 0;
        }
        CRC32C crc = new CRC32C();
        crc.update(bytes, start, end - start);
        return ByteBuffer.wrap(bytes).getInt(end) == (int) crc.getValue() ? end + Integer.BYTES : 0;
    }

    /** The offset of the checksum of the entry that starts here, or 0 if these bytes do not have the form of an entry. */
    private static int checksumPlace(byte[] bytes, int start) {
        int at = afterVarint(bytes, start);
        long length = varint(bytes, start);
        return length > 0 && length <= bytes.length - at - Integer.BYTES && bytes[at] == TERM_TAG
                ? at + (int) length
                : 0;
    }

    private static long varint(byte[] bytes, int start) {
        long value = 0;
        for (int at = afterVarint(bytes, start) - 1; at >= start; at--) {
            value = value << 7 | (bytes[at] & 0x7F);
        }
        return value;
    }

    /** No number here needs more than nine bytes. */
    private static int afterVarint(byte[] bytes, int start) {
        int at = start;
        while (at < bytes.length && at < start + 9) {
            if (bytes[at++] >= 0) {
                break;
            }
        }
        return at;
    }
}

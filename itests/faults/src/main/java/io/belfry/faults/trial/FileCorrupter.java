package io.belfry.faults.trial;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.belfry.testkit.internal.history.TestTopic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Finds a replica's files, as docs/contributing/stored-formats.md names them, and spoils them in place. */
final class FileCorrupter {
    private static final int SEGMENT_HEADER = 8;

    private FileCorrupter() {}

    static boolean isSegment(Path file) {
        return name(file).startsWith("log_") && written(file) > SEGMENT_HEADER;
    }

    static boolean isOpenSegment(Path file) {
        return isSegment(file) && name(file).startsWith("log_inprogress_");
    }

    static boolean isSnapshot(Path file) {
        return name(file).matches("snapshot\\.[0-9]+_[0-9]+");
    }

    /** Whether it is a part of the vault topic, which every client reads, and in a snapshot, since no other survives a restart. */
    static boolean isPartOfTheVault(Path file) {
        return name(file).endsWith(".part")
                && name(file.getName(file.getNameCount() - 2)).startsWith("snapshot.")
                && new String(read(file), ISO_8859_1).contains(TestTopic.VAULT.word() + "~");
    }

    /** Flips one random bit, and returns the offset of its byte. */
    static int flipABit(Path file, Random random) throws IOException {
        byte[] bytes = read(file);
        int at = random.nextInt(written(file));
        bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(Byte.SIZE)));
        Files.write(file, bytes);
        return at;
    }

    /** Where a segment's last whole entry begins. */
    static int startOfLastEntry(Path segment) {
        List<Integer> starts = startsOfEntries(segment);
        return starts.isEmpty() ? SEGMENT_HEADER : starts.get(starts.size() - 1);
    }

    /** Zeroes the last {@code count} entries but for two bytes of the first, as if they had never reached the disk. */
    static void loseEntries(Path segment, int count) throws IOException {
        List<Integer> starts = startsOfEntries(segment);
        if (!starts.isEmpty()) {
            byte[] bytes = read(segment);
            Arrays.fill(bytes, starts.get(Math.max(0, starts.size() - count)) + 2, bytes.length, (byte) 0);
            Files.write(segment, bytes);
        }
    }

    /** Each entry is its length as a varint, its bytes, and a checksum. */
    private static List<Integer> startsOfEntries(Path segment) {
        ByteBuffer bytes = ByteBuffer.wrap(read(segment)).position(SEGMENT_HEADER);
        int end = written(segment);
        List<Integer> starts = new ArrayList<>();
        while (bytes.position() < end) {
            int start = bytes.position();
            long next = varint(bytes) + bytes.position() + Integer.BYTES;
            // A checksum may end in zeros. Beyond that, the kill has torn this entry.
            if (next > Math.min(end + Integer.BYTES, bytes.limit())) {
                break;
            }
            starts.add(start);
            bytes.position((int) next);
        }
        return starts;
    }

    private static long varint(ByteBuffer bytes) {
        long value = 0;
        for (int shift = 0; bytes.hasRemaining(); shift += 7) {
            byte next = bytes.get();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                break;
            }
        }
        return value;
    }

    /** As if the last entry had reached the disk only in part. */
    static void cutShort(Path segment, Random random) throws IOException {
        byte[] bytes = read(segment);
        int end = written(segment);
        Arrays.fill(bytes, Math.max(SEGMENT_HEADER, end - random.nextInt(1, 12)), end, (byte) 0);
        Files.write(segment, bytes);
    }

    /** Appends the first few bytes of an entry, copied from the first entry, as if a write had been interrupted. */
    static void beginAnEntry(Path segment, Random random) throws IOException {
        // The last entry's checksum may end in zeros.
        int end = written(segment) + Integer.BYTES;
        int length = random.nextInt(2, 10);
        byte[] bytes = read(segment);
        bytes = Arrays.copyOf(bytes, Math.max(bytes.length, end + length));
        System.arraycopy(bytes, SEGMENT_HEADER, bytes, end, length);
        Files.write(segment, bytes);
    }

    /** The file's length without trailing zeros, since a segment is filled with zeros in advance. */
    private static int written(Path file) {
        byte[] bytes = read(file);
        int end = bytes.length;
        while (end > 0 && bytes[end - 1] == 0) {
            end--;
        }
        return end;
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName());
    }
}

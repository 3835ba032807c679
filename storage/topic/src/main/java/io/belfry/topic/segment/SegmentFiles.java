package io.belfry.topic.segment;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of all segments, through one write buffer, one read window and a bounded number of open files. It uses no
 * channel, which an interrupt of a reader's thread would close.
 */
final class SegmentFiles {
    private static final int MAX_OPEN = 64;

    /** Open files per topic: one each for appending, reading and expiring leases. A backlog then costs no file handles. */
    private static final int OPEN_OF_ONE_TOPIC = 3;

    private static final int BUFFER_BYTES = 256 << 10;
    private static final int WINDOW_BYTES = 32 << 10;

    private final Map<Segment, RandomAccessFile> open = new LinkedHashMap<>(16, 0.75f, true);
    private final IntSupplier stores;
    private @Nullable Path folder;

    /** While files are retained: those to remove afterwards. */
    private @Nullable List<Path> doomed;

    /** It grows with need, as the window does, so that an idle shard has neither. */
    private byte[] buffer = {};

    private @Nullable Segment buffered;
    private int bufferStart;
    private int bufferLength;

    private byte[] window = {};
    private @Nullable Segment windowed;
    private int windowStart;
    private int windowLength;

    SegmentFiles(IntSupplier stores) {
        this.stores = stores;
    }

    void open(Path path) {
        folder = path;
    }

    boolean isOpen() {
        return folder != null;
    }

    /** Forgets what is buffered, which the log still has. */
    void close() {
        folder = null;
        doomed = null;
        buffered = null;
        windowed = null;
        open.values().forEach(SegmentFiles::closeQuietly);
        open.clear();
    }

    void create(Segment segment) throws IOException {
        Files.createDirectories(folder());
        Files.createFile(folder().resolve(segment.name()));
    }

    void append(Segment segment, byte[] bytes) throws IOException {
        if (!segment.equals(buffered) || bytes.length > BUFFER_BYTES - bufferLength) {
            flush();
            if (bytes.length > BUFFER_BYTES) {
                fileAt(segment, segment.length).write(bytes);
                segment.length += bytes.length;
                return;
            }
            buffered = segment;
            bufferStart = segment.length;
            bufferLength = 0;
        }
        if (bufferLength + bytes.length > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.min(BUFFER_BYTES, 2 * (bufferLength + bytes.length)));
        }
        System.arraycopy(bytes, 0, buffer, bufferLength, bytes.length);
        bufferLength += bytes.length;
        segment.length += bytes.length;
    }

    void flush() throws IOException {
        Segment segment = buffered;
        if (segment != null) {
            fileAt(segment, bufferStart).write(buffer, 0, bufferLength);
            buffered = null;
        }
    }

    byte[] read(Segment segment, int start, int length) throws IOException {
        boolean isBuffered = segment.equals(buffered);
        if (isBuffered && start >= bufferStart) {
            return Arrays.copyOfRange(buffer, start - bufferStart, start - bufferStart + length);
        }
        try {
            if (length > WINDOW_BYTES) {
                byte[] bytes = new byte[length];
                fileAt(segment, start).readFully(bytes);
                return bytes;
            }
            if (!segment.equals(windowed) || start < windowStart || start + length > windowStart + windowLength) {
                windowed = null;
                window = window.length == 0 ? new byte[WINDOW_BYTES] : window;
                windowStart = start;
                windowLength = Math.min(WINDOW_BYTES, (isBuffered ? bufferStart : segment.length) - start);
                fileAt(segment, start).readFully(window, 0, windowLength);
                windowed = segment;
            }
            return Arrays.copyOfRange(window, start - windowStart, start - windowStart + length);
        } catch (EOFException e) {
            throw new SegmentDamage(segment, "it is cut short");
        }
    }

    void delete(Segment segment) throws IOException {
        if (segment.equals(buffered)) {
            buffered = null;
        }
        Optional.ofNullable(open.remove(segment)).ifPresent(SegmentFiles::closeQuietly);
        Path file = folder().resolve(segment.name());
        if (doomed == null) {
            Files.deleteIfExists(file);
        } else {
            doomed.add(file);
        }
    }

    void retain() {
        doomed = Objects.requireNonNullElseGet(doomed, ArrayList::new);
    }

    void release() throws IOException {
        List<Path> files = Objects.requireNonNullElse(doomed, List.of());
        doomed = null;
        for (Path file : files) {
            Files.deleteIfExists(file);
        }
    }

    /** A segment's file, with all that has been appended to it, for another thread to read. */
    Path written(Segment segment) throws IOException {
        if (segment.equals(buffered)) {
            flush();
        }
        return folder().resolve(segment.name());
    }

    private RandomAccessFile fileAt(Segment segment, int offset) throws IOException {
        RandomAccessFile file = open.get(segment);
        if (file == null) {
            Path path = folder().resolve(segment.name());
            if (Files.notExists(path)) {
                throw new SegmentDamage(segment, "it is missing");
            }
            makeRoomFor(segment);
            file = new RandomAccessFile(path.toFile(), "rw");
            open.put(segment, file);
        }
        file.seek(offset);
        return file;
    }

    /** Closes the file that was used longest ago, of this segment's topic or else of all. */
    private void makeRoomFor(Segment segment) {
        List<Segment> siblings = open.keySet().stream()
                .filter(other -> other.topic == segment.topic)
                .toList();
        if (siblings.size() == OPEN_OF_ONE_TOPIC) {
            closeQuietly(requireNonNull(open.remove(siblings.get(0))));
        } else if (open.size()
                >= Math.max(2 * OPEN_OF_ONE_TOPIC, Math.min(MAX_OPEN, 8 * MAX_OPEN / stores.getAsInt()))) {
            closeQuietly(requireNonNull(open.remove(open.keySet().iterator().next())));
        }
    }

    private Path folder() throws IOException {
        if (folder == null) {
            throw new IOException("the replica is stopped");
        }
        return folder;
    }

    private static void closeQuietly(RandomAccessFile file) {
        try {
            file.close();
        } catch (IOException e) {
            // The snapshot's sync reports a write that has failed.
        }
    }
}

package io.belfry.queue.parts;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of all parts, through one write buffer, one read window and a bounded number of open files. It uses no
 * channel, which an interrupt of a reader's thread would close.
 */
final class Disk {
    private static final int MAX_OPEN = 64;

    /** Its end, where it is read, and where leases run out. A backlog then costs no file handles. */
    private static final int OPEN_OF_ONE_FIFO = 3;

    private static final int BUFFER_BYTES = 256 << 10;
    private static final int WINDOW_BYTES = 32 << 10;

    private final Map<Part, RandomAccessFile> open = new LinkedHashMap<>(16, 0.75f, true);
    private @Nullable Path folder;

    private final byte[] buffer = new byte[BUFFER_BYTES];
    private @Nullable Part buffered;
    private int bufferStart;
    private int bufferLength;

    private final byte[] window = new byte[WINDOW_BYTES];
    private @Nullable Part windowed;
    private int windowStart;
    private int windowLength;

    void open(Path path) {
        folder = path;
    }

    boolean isOpen() {
        return folder != null;
    }

    /** Forgets what is buffered, which the log still has. */
    void close() {
        folder = null;
        buffered = null;
        windowed = null;
        open.values().forEach(Disk::release);
        open.clear();
    }

    void create(Part part) throws IOException {
        Files.createDirectories(folder());
        Files.createFile(folder().resolve(part.name()));
    }

    void append(Part part, byte[] bytes) throws IOException {
        if (!part.equals(buffered) || bytes.length > BUFFER_BYTES - bufferLength) {
            flush();
            if (bytes.length > BUFFER_BYTES) {
                fileAt(part, part.length).write(bytes);
                part.length += bytes.length;
                return;
            }
            buffered = part;
            bufferStart = part.length;
            bufferLength = 0;
        }
        System.arraycopy(bytes, 0, buffer, bufferLength, bytes.length);
        bufferLength += bytes.length;
        part.length += bytes.length;
    }

    void flush() throws IOException {
        Part part = buffered;
        if (part != null) {
            fileAt(part, bufferStart).write(buffer, 0, bufferLength);
            buffered = null;
        }
    }

    byte[] read(Part part, int start, int length) throws IOException {
        boolean isBuffered = part.equals(buffered);
        if (isBuffered && start >= bufferStart) {
            return Arrays.copyOfRange(buffer, start - bufferStart, start - bufferStart + length);
        }
        try {
            if (length > WINDOW_BYTES) {
                byte[] bytes = new byte[length];
                fileAt(part, start).readFully(bytes);
                return bytes;
            }
            if (!part.equals(windowed) || start < windowStart || start + length > windowStart + windowLength) {
                windowed = null;
                windowStart = start;
                windowLength = Math.min(WINDOW_BYTES, (isBuffered ? bufferStart : part.length) - start);
                fileAt(part, start).readFully(window, 0, windowLength);
                windowed = part;
            }
            return Arrays.copyOfRange(window, start - windowStart, start - windowStart + length);
        } catch (EOFException e) {
            throw new Damage(part, "it is cut short");
        }
    }

    void delete(Part part) throws IOException {
        if (part.equals(buffered)) {
            buffered = null;
        }
        Optional.ofNullable(open.remove(part)).ifPresent(Disk::release);
        Files.deleteIfExists(folder().resolve(part.name()));
    }

    private RandomAccessFile fileAt(Part part, int offset) throws IOException {
        RandomAccessFile file = open.get(part);
        if (file == null) {
            Path path = folder().resolve(part.name());
            if (Files.notExists(path)) {
                throw new Damage(part, "it is missing");
            }
            makeRoomFor(part);
            file = new RandomAccessFile(path.toFile(), "rw");
            open.put(part, file);
        }
        file.seek(offset);
        return file;
    }

    /** Closes the file that was used longest ago, of this part's FIFO or else of all. */
    private void makeRoomFor(Part part) {
        List<Part> siblings =
                open.keySet().stream().filter(other -> other.fifo == part.fifo).toList();
        if (siblings.size() == OPEN_OF_ONE_FIFO) {
            release(requireNonNull(open.remove(siblings.get(0))));
        } else if (open.size() == MAX_OPEN) {
            release(requireNonNull(open.remove(open.keySet().iterator().next())));
        }
    }

    private Path folder() throws IOException {
        if (folder == null) {
            throw new IOException("the replica is stopped");
        }
        return folder;
    }

    private static void release(RandomAccessFile file) {
        try {
            file.close();
        } catch (IOException e) {
            // The snapshot's sync reports a write that has failed.
        }
    }
}

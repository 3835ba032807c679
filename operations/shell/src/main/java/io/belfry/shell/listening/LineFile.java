package io.belfry.shell.listening;

import io.belfry.api.Event;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.model.internal.EventLine;
import io.belfry.model.internal.Json;
import io.belfry.shell.input.FileFaults;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends each event to a file as one JSON line, which has reached the operating system when the listener returns. A
 * regular file gets it in one write, so that the lines of several processes do not mix. A pipe gets it in pieces, so
 * that a writer whose reader has stalled holds no copy of its event.
 */
public final class LineFile implements EventSink {
    private static final Logger LOG = LoggerFactory.getLogger(LineFile.class);

    /** Limits how many whole lines are built at once, since each takes several times its size in memory until it is written. */
    private static final Semaphore WHOLE_LINES = new Semaphore(4);

    private static final long FIRST_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(20);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Path path;
    private final OutputStream out;
    private final boolean created;
    private final boolean regular;

    /** Null for a regular file. It is never read, and only tells how much waits in the pipe. */
    private final @Nullable InputStream unread;

    /** Shared by this member's writers of one file, since a pipe keeps only short writes in one piece. */
    private final Object turn;

    /** A crash or a full disk can leave part of a line, which must not spoil the next one. */
    private boolean mayEndMidLine = true;

    private LineFile(Path path, OutputStream out, boolean created, Object turn) throws IOException {
        this.path = path;
        this.out = out;
        this.created = created;
        this.turn = turn;
        regular = Files.isRegularFile(path);
        unread = regular ? null : new FileInputStream(path.toFile());
    }

    /** Opens or creates the file without blocking. It shares a lock with any of {@code others} that write to the same file. */
    static LineFile open(Path file, Collection<LineFile> others) throws IOException {
        try {
            boolean created = !Files.exists(file);
            OutputStream out = created || Files.isRegularFile(file) ? openRegular(file) : openPipe(file);
            Path path = file.normalize();
            if (Files.exists(file)) {
                path = file.toRealPath();
            }
            for (LineFile other : others) {
                if (other.path.equals(path)) {
                    return new LineFile(path, out, created, other.turn);
                }
            }
            return new LineFile(path, out, created, new Object());
        } catch (IOException e) {
            throw new IOException(
                    "Cannot write to " + file + ": " + FileFaults.causeOf(e) + ". Give --out a file that this member "
                            + "may write to, in a folder that exists.",
                    e);
        }
    }

    private static OutputStream openRegular(Path file) throws IOException {
        // A channel says why it cannot be opened, but unlike a stream it would be closed by an interrupt.
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)
                .close();
        return new FileOutputStream(file.toFile(), true);
    }

    /** Opens a pipe for reading too. Opened only for writing, it would block until it has a reader, and break when that leaves. */
    private static OutputStream openPipe(Path file) throws IOException {
        return Channels.newOutputStream(FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE));
    }

    @Override
    public void onEvent(Event<JsonNotification> event) {
        append(EventLine.valueOf(event), event.guarantee() == Guarantee.AT_LEAST_ONCE);
    }

    /** Writes a JSON object as one line, and returns once that is in the file, or has been read from the pipe. */
    public void append(Map<String, Object> line) {
        append(line, true);
    }

    private void append(Map<String, Object> line, boolean confirms) {
        synchronized (turn) {
            try {
                if (mayEndMidLine && endsMidLine()) {
                    out.write('\n');
                }
                mayEndMidLine = true;
                if (regular) {
                    writeWhole(line);
                } else {
                    Writer pieces = new OutputStreamWriter(out, StandardCharsets.UTF_8);
                    Json.stream(line, pieces);
                    pieces.append('\n').flush();
                }
                mayEndMidLine = false;
                if (confirms) {
                    awaitReader();
                }
            } catch (ClosedChannelException e) {
                throw new UncheckedIOException("The subscription ended while " + path + " was full.", e);
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot write to " + path + ": " + FileFaults.causeOf(e) + ".", e);
            }
        }
    }

    /** What is still in a pipe is lost when the subscription ends. Closing ends the wait with an exception. */
    private void awaitReader() throws IOException {
        for (long pause = FIRST_PAUSE_NANOS; unread != null && unread.available() > 0; ) {
            LockSupport.parkNanos(pause);
            pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS);
        }
    }

    private void writeWhole(Map<String, Object> line) throws IOException {
        WHOLE_LINES.acquireUninterruptibly();
        try {
            out.write((Json.write(line) + "\n").getBytes(StandardCharsets.UTF_8));
        } finally {
            WHOLE_LINES.release();
        }
    }

    private boolean endsMidLine() throws IOException {
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            return false;
        }
        try (FileChannel file = FileChannel.open(path)) {
            ByteBuffer last = ByteBuffer.allocate(1);
            long size = file.size();
            // A file that has grown meanwhile was caught in the middle of another process's write.
            return size > 0 && file.read(last, size - 1) == 1 && last.get(0) != '\n' && file.size() == size;
        }
    }

    @Override
    public void close() {
        try (unread) {
            out.close();
        } catch (IOException e) {
            LOG.warn("Cannot close {}", path, e);
        }
    }

    /** Closes the file, and removes it if it was made for a subscription that came to nothing. */
    void abandon(Collection<LineFile> others) throws IOException {
        close();
        if (created && others.stream().noneMatch(other -> other.path.equals(path)) && Files.size(path) == 0) {
            Files.delete(path);
        }
    }
}

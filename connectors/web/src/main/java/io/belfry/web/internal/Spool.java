package io.belfry.web.internal;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A body that is written once and then read once. It stays in memory while the shared room and the budget last, and goes on in a
 * temporary file, so a client that is slow holds nothing that another must wait for. For one thread at a time.
 */
public final class Spool implements AutoCloseable {
    static final int CHUNK = 8192;

    private static final byte[] NOTHING = {};

    private final Spools room;
    private final LongSupplier free;
    private final LongConsumer draw;
    private final Queue<byte[]> inMemory = new ArrayDeque<>(2);
    private @Nullable FileChannel file;
    private int onDisk;
    private int readFromDisk;
    private byte[] tail = NOTHING;
    private int inTail;
    private int beforeTail;

    Spool(Spools room, LongSupplier free, LongConsumer draw) {
        this.room = room;
        this.free = free;
        this.draw = draw;
    }

    /** How many bytes were written. */
    public int size() {
        return beforeTail + inTail;
    }

    public void write(int oneByte) {
        if (inTail == tail.length) {
            makeRoom();
        }
        tail[inTail++] = (byte) oneByte;
    }

    public void write(byte[] bytes, int length) {
        for (int done = 0; done < length; ) {
            if (inTail == tail.length) {
                makeRoom();
            }
            int step = Math.min(length - done, tail.length - inTail);
            System.arraycopy(bytes, done, tail, inTail, step);
            inTail += step;
            done += step;
        }
    }

    /** Writes a stretch of text that is all ASCII. */
    @SuppressWarnings("deprecation") // That getBytes keeps each character's low byte, which is all that ASCII has.
    public void write(String ascii, int from, int to) {
        for (int done = from; done < to; ) {
            if (inTail == tail.length) {
                makeRoom();
            }
            int step = Math.min(to - done, tail.length - inTail);
            ascii.getBytes(done, done + step, tail, inTail);
            inTail += step;
            done += step;
        }
    }

    /** Takes the next piece, or returns null after the last. */
    public byte @Nullable [] read() {
        if (!inMemory.isEmpty()) {
            release(1);
            return inMemory.remove();
        }
        if (file != null && readFromDisk < onDisk) {
            return load(file, readFromDisk++);
        }
        if (tail.length == 0) {
            return null;
        }
        byte[] last = Arrays.copyOf(tail, inTail);
        tail = NOTHING;
        return last;
    }

    /** Takes all of it. */
    public byte[] readAll() {
        ByteBuffer all = ByteBuffer.allocate(size());
        for (byte[] piece = read(); piece != null; piece = read()) {
            all.put(piece);
        }
        return all.array();
    }

    /** Gives its room back. Doing so twice is harmless. */
    @Override
    public void close() {
        release(inMemory.size());
        inMemory.clear();
        room.disk.release(onDisk);
        onDisk = 0;
        tail = NOTHING;
        if (file != null) {
            try {
                file.close();
            } catch (IOException e) {
                // Nothing in it is needed any more.
            }
        }
    }

    private void makeRoom() {
        if (tail.length < CHUNK) {
            tail = Arrays.copyOf(tail, Math.max(CHUNK / 16, tail.length * 4));
            return;
        }
        if (file == null && free.getAsLong() > 0 && room.memory.tryAcquire()) {
            draw.accept(CHUNK);
            inMemory.add(tail);
            tail = new byte[CHUNK];
        } else {
            store(ByteBuffer.wrap(tail));
        }
        beforeTail += CHUNK;
        inTail = 0;
    }

    private void release(int chunks) {
        room.memory.release(chunks);
        draw.accept((long) -chunks * CHUNK);
    }

    private void store(ByteBuffer chunk) {
        if (!room.disk.tryAcquire()) {
            throw new Spools.Exhausted();
        }
        onDisk++;
        try {
            if (file == null) {
                file = FileChannel.open(Files.createTempFile("belfry-http", null), READ, WRITE, DELETE_ON_CLOSE);
            }
            while (chunk.hasRemaining()) {
                file.write(chunk);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static byte[] load(FileChannel file, int number) {
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK);
        try {
            while (chunk.hasRemaining()) {
                if (file.read(chunk, (long) number * CHUNK + chunk.position()) < 0) {
                    throw new EOFException("A temporary file has shrunk.");
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return chunk.array();
    }
}

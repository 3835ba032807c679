package io.belfry.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.Event;
import io.belfry.model.internal.EventLine;
import io.belfry.runtime.internal.MemoryAccount;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of the events that are being written, once for all streams. With a copy each, one large event and many
 * stalled readers would fill the heap. It holds at most one line a stream. Safe for any thread.
 */
final class SharedLines {
    /** How many events may be encoded at once. Encoding briefly takes several times the event's size. */
    private static final int WRITTEN_AT_ONCE = 2;

    private final Map<String, Line> inUse = new ConcurrentHashMap<>();
    private final Semaphore writers = new Semaphore(WRITTEN_AT_ONCE);
    private final MemoryAccount memory;

    SharedLines(MemoryAccount memory) {
        this.memory = memory;
    }

    /** One event on its way to some readers. Each of them closes it once. */
    final class Line implements AutoCloseable {
        private final Event<?> event;
        /** Guarded by the map. */
        private int users;

        private byte @Nullable [] bytes;

        private Line(Event<?> event) {
            this.event = event;
        }

        /** The whole Server-Sent Event, with the empty line that ends it. */
        synchronized ByteBuffer bytes() {
            if (bytes == null) {
                writers.acquireUninterruptibly();
                try {
                    bytes = ("data: " + EventLine.of(event) + "\n\n").getBytes(UTF_8);
                    memory.add(bytes.length);
                } finally {
                    writers.release();
                }
            }
            return ByteBuffer.wrap(bytes);
        }

        @Override
        public void close() {
            if (inUse.computeIfPresent(event.id(), (id, line) -> --line.users == 0 ? null : line) == null) {
                forget();
            }
        }

        private synchronized void forget() {
            memory.add(bytes == null ? 0 : -bytes.length);
            bytes = null;
        }
    }

    Line of(Event<?> event) {
        return inUse.compute(event.id(), (id, known) -> {
            Line line = known == null ? new Line(event) : known;
            line.users++;
            return line;
        });
    }
}

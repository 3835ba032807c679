package io.belfry.provider.amqp;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Queues outgoing messages for the writer thread, so that no sender blocks on the socket. Bounded, and safe for any thread. */
final class SendQueue {
    /** Enough for the unacknowledged frames of about thirty links, so only a broker that has stopped reading fills it. */
    static final int MAX_BYTES = 32 << 20;

    static final int MAX_LETTERS = 16_384;

    @SuppressWarnings("ArrayRecordComponent") // Letters are never compared, and frames never change.
    record Letter(String to, String type, byte[] body) {}

    private final Queue<Letter> letters = new ArrayDeque<>();
    private int bytes;
    private boolean closed;

    /** Drops the letter if there is no room. Belfry sees the gap, and counts or repeats what was in it. */
    synchronized void offer(Letter letter) {
        if (!closed && letters.size() < MAX_LETTERS && letter.body().length <= MAX_BYTES - bytes) {
            letters.add(letter);
            bytes += letter.body().length;
            notifyAll();
        }
    }

    /** Waits for the next letter. Returns null once this is closed and empty. */
    synchronized @Nullable Letter take() throws InterruptedException {
        while (letters.isEmpty() && !closed) {
            wait();
        }
        Letter letter = letters.poll();
        if (letter != null) {
            bytes -= letter.body().length;
        }
        return letter;
    }

    /** Takes this letter, and none after it. */
    synchronized void close(Letter last) {
        offer(last);
        closed = true;
        notifyAll();
    }
}

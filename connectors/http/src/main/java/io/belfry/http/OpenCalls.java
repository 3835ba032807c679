package io.belfry.http;

import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.runtime.internal.MemoryAccount;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The requests that have begun and not ended. They may take half of the memory budget. Safe for any thread. */
final class OpenCalls {
    static final int MAX_OPEN = 4096;

    /** What a request takes of the heap beside its body. Most of it is Jetty's. */
    private static final int CALL_BYTES = 24 << 10;

    /** This many requests are admitted even when no memory is free, since receives and deletes free some. */
    private static final int FEW = 16;

    private final AtomicInteger open = new AtomicInteger();

    /** One request's place among them. */
    final class Place {
        private final int number = open.incrementAndGet();
        private @Nullable MemoryAccount drawnOn;
        private boolean left;
        private boolean mayPoll;

        /** Charges the request to the memory budget, or throws a fault that tells the client to try again. */
        synchronized void admit(MemoryAccount memory) {
            long most = Math.min(MAX_OPEN, memory.budget() / 2 / CALL_BYTES);
            if (number > most) {
                throw new AwsFault(
                        AwsError.UNAVAILABLE,
                        "This node has " + most + " open requests, which is its limit. Try again.");
            }
            if (left || (number > FEW && memory.free() <= 0) || !memory.tryAdd(CALL_BYTES)) {
                throw new AwsFault(AwsError.UNAVAILABLE, "This node's memory budget is used up. Try again.");
            }
            drawnOn = memory;
            mayPoll = number <= most - most / 16 && (number <= FEW / 2 || memory.free() > (long) FEW * CALL_BYTES);
        }

        /** Whether it may be a receive. Receives do not get the last slots, or they could lock out the publishers that they wait for. */
        synchronized boolean mayPoll() {
            return mayPoll;
        }

        synchronized void leave() {
            left = true;
            open.decrementAndGet();
            if (drawnOn != null) {
                drawnOn.add(-CALL_BYTES);
            }
        }
    }

    Place enter() {
        return new Place();
    }

    int count() {
        return open.get();
    }
}

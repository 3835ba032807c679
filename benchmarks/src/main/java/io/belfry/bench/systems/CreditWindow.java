package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.NetworkEvent;
import java.util.function.Consumer;

/** Holds a peer's publisher back, where the peer would drop events or queue them without bound. */
final class CreditWindow {
    /** As many events as a Belfry subscription queues by default. */
    static final int SIZE = 16_384;

    private static final int GRANT_EVERY = SIZE / 8;

    private volatile long limit = SIZE;

    /** Whether the subscriber answers this event with a grant. */
    static boolean earnsGrant(NetworkEvent event) {
        return event.sequence() % GRANT_EVERY == 0;
    }

    /** Passes events to a listener, and answers some with a grant. */
    static Consumer<NetworkEvent> granting(CountingListener listener, Consumer<Long> grants) {
        return event -> {
            listener.hear(event);
            if (earnsGrant(event)) {
                grants.accept(event.sequence());
            }
        };
    }

    /** Has a publisher wait for credit. */
    BenchPublisher before(BenchPublisher publisher) {
        return BenchPublisher.of(
                event -> {
                    awaitRoomFor(event);
                    publisher.publish(event);
                },
                publisher::flush);
    }

    void awaitRoomFor(NetworkEvent event) throws InterruptedException {
        if (event.sequence() >= limit) {
            synchronized (this) {
                while (event.sequence() >= limit) {
                    wait();
                }
            }
        }
    }

    synchronized void grant(long heard) {
        limit = Math.max(limit, heard + 1 + SIZE);
        notifyAll();
    }
}

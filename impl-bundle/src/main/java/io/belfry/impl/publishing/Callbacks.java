package io.belfry.impl.publishing;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Completes applications' stages, away from the network's threads. One thread does that in order; when a dependent
 * action holds it up for a whole tick, another takes over. Publishers look at {@link #isCongested} to bound it.
 */
public final class Callbacks implements Executor {
    private static final Logger LOG = LoggerFactory.getLogger(Callbacks.class);
    private static final int MAX_WAITING = 65_536;

    private final Executor threads;
    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicLong added = new AtomicLong();
    private final AtomicLong started = new AtomicLong();

    /** Identifies the thread that is running the callbacks, or null if none is. */
    private final AtomicReference<@Nullable Object> owner = new AtomicReference<>();

    private long startedAtLastTick = -1;

    public Callbacks(Executor threads) {
        this.threads = threads;
    }

    @Override
    public void execute(Runnable callback) {
        added.incrementAndGet();
        waiting.add(callback);
        if (owner.get() == null) {
            takeOver(null);
        }
    }

    public void tick() {
        long now = started.get();
        boolean stalled = !waiting.isEmpty() && now == startedAtLastTick;
        startedAtLastTick = waiting.isEmpty() ? -1 : now;
        if (stalled) {
            takeOver(owner.get());
        }
    }

    boolean isCongested() {
        return added.get() - started.get() > MAX_WAITING;
    }

    private void takeOver(@Nullable Object from) {
        Object token = new Object();
        if (owner.compareAndSet(from, token)) {
            threads.execute(() -> drain(token));
        }
    }

    private void drain(Object token) {
        do {
            for (Runnable callback; token.equals(owner.get()) && (callback = waiting.poll()) != null; ) {
                started.incrementAndGet();
                try {
                    callback.run();
                } catch (RuntimeException | Error e) {
                    LOG.error("Completing a stage failed.", e);
                }
            }
        } while (owner.compareAndSet(token, null) && !waiting.isEmpty() && owner.compareAndSet(null, token));
    }
}

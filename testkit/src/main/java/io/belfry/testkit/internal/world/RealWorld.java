package io.belfry.testkit.internal.world;

import io.belfry.dispatcher.internal.runtime.Platform;
import io.belfry.dispatcher.internal.runtime.ThreadPlatform;
import java.util.Random;
import java.util.concurrent.Executor;

/** The system's clock, and threads as in production. */
public final class RealWorld implements World {
    private final ThreadPlatform platform = new ThreadPlatform();
    private final Random random = new Random();

    private record RealMachine(ThreadPlatform threads) implements Machine {
        @Override
        public long nanoTime() {
            return threads.nanoTime();
        }

        @Override
        public long currentTimeMillis() {
            return threads.currentTimeMillis();
        }

        @Override
        public void park(long nanos) {
            threads.park(nanos);
        }

        @Override
        public void schedule(Runnable task, long delayNanos) {
            threads.schedule(task, delayNanos);
        }

        @Override
        public Executor dispatchers() {
            return threads.dispatchers();
        }

        @Override
        public Executor listeners() {
            return threads.listeners();
        }

        @Override
        public void shutDown() {
            threads.close();
        }

        @Override
        public void halt() {
            threads.close();
        }
    }

    @Override
    public Platform platform() {
        return platform;
    }

    @Override
    public Machine newMachine() {
        return new RealMachine(new ThreadPlatform());
    }

    @Override
    public Random random() {
        return random;
    }

    @Override
    public void close() {
        platform.close();
    }
}

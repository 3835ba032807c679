package io.belfry.testkit.internal.world;

import io.belfry.runtime.internal.Platform;
import io.belfry.runtime.internal.ThreadPlatform;
import java.util.Random;

/** The system's clock, and threads as in production, except that none pauses to let more events gather under load. */
public final class RealWorld implements World {
    private final ThreadPlatform platform = new ThreadPlatform();
    private final Random random = new Random();

    private static final class RealMachine extends ThreadPlatform implements Machine {
        @Override
        public boolean linger(long nanos) {
            return false;
        }
    }

    @Override
    public Platform platform() {
        return platform;
    }

    @Override
    public Machine newMachine() {
        return new RealMachine();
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

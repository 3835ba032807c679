package io.belfry.provider.hazelcast;

import com.hazelcast.internal.util.Clock;
import java.util.concurrent.TimeUnit;

/**
 * Hazelcast's clock, which starts at the wall clock's time and then follows none of its steps. Hazelcast ignores a
 * heartbeat whose timestamp is a few seconds off, so one step would split the cluster.
 */
public final class SteadyClock extends Clock.ClockImpl {
    private static final String PROPERTY = "com.hazelcast.clock.impl";

    private final long startMillis = System.currentTimeMillis();
    private final long startNanos = System.nanoTime();

    /** Hazelcast reads the property once, as its class loads. Another copy of Hazelcast in this JVM must not find it later. */
    static void install() {
        String before = System.setProperty(PROPERTY, SteadyClock.class.getName());
        try {
            var unused = Clock.currentTimeMillis();
        } finally {
            if (before == null) {
                System.clearProperty(PROPERTY);
            } else {
                System.setProperty(PROPERTY, before);
            }
        }
    }

    @Override
    protected long currentTimeMillis() {
        return startMillis + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }
}

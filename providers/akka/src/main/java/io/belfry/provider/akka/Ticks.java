package io.belfry.provider.akka;

import java.time.Duration;

/**
 * The actor measures timeouts in its own ticks, not by a clock. A process that was frozen has missed its ticks, so on waking it listens for
 * a while before it downs any member.
 */
final class Ticks {
    private static final int PER_SECOND = 4;

    /** Akka's timer adds one of its own 50 ms steps to each delay. */
    static final Duration INTERVAL = Duration.ofSeconds(1).dividedBy(PER_SECOND).minusMillis(50);

    private Ticks() {}

    static int inSeconds(int seconds) {
        return seconds * PER_SECOND;
    }
}

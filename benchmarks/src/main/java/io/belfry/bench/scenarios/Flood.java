package io.belfry.bench.scenarios;

import io.belfry.bench.harness.Jvm;
import java.time.Duration;

/** One thread publishes as fast as it can. The clock stops when the last listener has the last event. */
final class Flood {
    static final String UNIT = "events/s";

    /** Several floods, so that the code for starting and draining is compiled too. */
    private static final int WARM_UP_FLOODS = 4;

    private Flood() {}

    static double eventsPerSecond(Jvm publisher, Jvm subscriber, Duration warmUp, Duration measure) {
        long before = 0;
        for (int i = 0; i < WARM_UP_FLOODS; i++) {
            before = publisher.flood(warmUp.dividedBy(WARM_UP_FLOODS));
            subscriber.awaitHeard(before);
        }
        long start = System.nanoTime();
        long after = publisher.flood(measure);
        subscriber.awaitHeard(after);
        return (after - before) * 1e9 / (System.nanoTime() - start);
    }
}

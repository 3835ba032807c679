package io.belfry.itests.container;

import java.time.Duration;

/** Waits for an assertion. Awaitility cannot join the container: it needs a newer Hamcrest than Pax Exam brings. */
final class Eventually {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration POLL = Duration.ofMillis(50);

    interface Assertion {
        void check() throws Exception;
    }

    private Eventually() {}

    static void holds(Assertion assertion) throws Exception {
        long start = System.nanoTime();
        while (true) {
            try {
                assertion.check();
                return;
            } catch (AssertionError | Exception notYet) {
                if (System.nanoTime() - start > PATIENCE.toNanos()) {
                    throw notYet;
                }
                Thread.sleep(POLL.toMillis());
            }
        }
    }
}

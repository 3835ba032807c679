package io.belfry.runtime.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ThreadPlatformTest {
    private static final int MORE_THAN_THE_THREADS = 100;

    /** JDK 21.0.2 is one whose {@code LinkedTransferQueue.put} would drop these. */
    @Test
    void tasksThatFindEveryThreadBusyRunLater() throws InterruptedException {
        var gate = new CompletableFuture<Void>();
        var done = new CountDownLatch(MORE_THAN_THE_THREADS);
        try (var platform = new ThreadPlatform()) {
            for (int i = 0; i < MORE_THAN_THE_THREADS; i++) {
                platform.dispatchers().execute(() -> {
                    gate.join();
                    done.countDown();
                });
            }
            gate.complete(null);

            assertThat(done.await(1, TimeUnit.MINUTES)).isTrue();
        }
    }
}

package io.belfry.itests.probe.client;

import io.belfry.api.Overflow;
import io.belfry.testkit.internal.workload.Application;
import io.belfry.testkit.internal.workload.SignalClient;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** Keeps one instance of each application, and publishes to them all. */
final class Signals {
    private static final List<Overflow> OVERFLOWS =
            List.of(Overflow.WAIT, Overflow.WAIT, Overflow.WAIT, Overflow.DROP_OLDEST, Overflow.DROP_NEWEST);

    /** More than a queue holds. */
    private static final int BURST = 60;

    private final SignalClient signaller;
    private final Random random;
    private final long[] instances;

    Signals(SignalClient signaller, Random random) {
        this.signaller = signaller;
        this.random = random;
        instances = Application.ALL.stream().mapToLong(this::subscribe).toArray();
    }

    CompletionStage<?> publish() {
        return CompletableFuture.allOf(Stream.generate(() -> signaller.publish().toCompletableFuture())
                .limit(random.nextInt(2 * BURST) == 0 ? BURST : 1)
                .toArray(CompletableFuture<?>[]::new));
    }

    CompletionStage<?> replaceOne() {
        int which = random.nextInt(instances.length);
        signaller.close(instances[which]);
        instances[which] = subscribe(Application.ALL.get(which));
        return CompletableFuture.completedFuture(null);
    }

    private long subscribe(Application application) {
        return signaller.subscribe(application, OVERFLOWS.get(random.nextInt(OVERFLOWS.size())));
    }
}

package io.belfry.itests.probe.client;

import io.belfry.testkit.internal.workload.OwnerClient;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keeps one instance under each policy with owners, publishes to them, and now and then moves keys. */
final class Owners {
    private static final int BURST = 12;

    private final OwnerClient client;
    private final Random random;

    Owners(OwnerClient client, Random random) {
        this.client = client;
        this.random = random;
        OwnerClient.POLICIES.forEach(client::join);
        IntStream.range(0, OwnerClient.KEYS).forEach(client::claim);
    }

    void look() {
        client.look();
    }

    /** A key moves in the middle of a burst, while its events are on their way. */
    CompletionStage<?> work() {
        String policy = OwnerClient.POLICIES.get(random.nextInt(OwnerClient.POLICIES.size()));
        int key = random.nextInt(OwnerClient.KEYS);
        if (random.nextInt(10) > 0) {
            // Claims end with their instance, so they are made again all the time.
            if (random.nextInt(3) == 0) {
                client.claim(key);
            }
            return client.issue(policy, key);
        }
        CompletableFuture<?> before = burst(policy, key);
        if (policy.equals(OwnerClient.OWNER)) {
            client.claim(key);
        } else {
            client.leave(policy);
            client.join(policy);
        }
        return CompletableFuture.allOf(before, burst(policy, key));
    }

    private CompletableFuture<?> burst(String policy, int key) {
        return CompletableFuture.allOf(
                Stream.generate(() -> client.issue(policy, key).toCompletableFuture())
                        .limit(BURST)
                        .toArray(CompletableFuture<?>[]::new));
    }
}

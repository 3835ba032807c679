package io.belfry.testkit.internal.simulation;

import java.io.IOException;

/** The {@link StorageSimulation}, mostly with named consumers, keys, deduplication and a durable group. */
public final class ConsumerSimulation {
    private ConsumerSimulation() {}

    /** Runs one seed, and throws an {@link AssertionError} that names it if a promise was broken. */
    public static StorageSimulation.Summary run(long seed) throws IOException {
        return StorageSimulation.run(seed, StorageSimulation.Focus.CONSUMERS);
    }
}

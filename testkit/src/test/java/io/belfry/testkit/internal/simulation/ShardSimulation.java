package io.belfry.testkit.internal.simulation;

import java.io.IOException;

/** The {@link StorageSimulation} on four or five members, with partitions, and an operator who changes the catalogue and moves replicas. */
public final class ShardSimulation {
    private ShardSimulation() {}

    /** Runs one seed, and throws an {@link AssertionError} that names it if a promise was broken. */
    public static StorageSimulation.Summary run(long seed) throws IOException {
        return StorageSimulation.run(seed, StorageSimulation.Focus.SHARDS);
    }
}

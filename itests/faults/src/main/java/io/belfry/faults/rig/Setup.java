package io.belfry.faults.rig;

import io.belfry.cluster.Provider;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one trial is run on.
 *
 * @param checkout the project's folder
 * @param folder the trial's own
 * @param size how many nodes there are
 * @param soak whether this is a soak: the nodes also serve HTTP, and their clients create churn and measure resource use
 */
public record Setup(
        Path checkout,
        Path folder,
        long seed,
        Provider provider,
        int size,
        int basePort,
        Set<Prerequisite> means,
        boolean soak,
        @Nullable PlantedBug plant) {
    /** The nodes' numbers. */
    public List<Integer> nodes() {
        return IntStream.rangeClosed(1, size).boxed().toList();
    }

    public Path history() {
        return folder.resolve("history");
    }

    public Path cluster() {
        return folder.resolve("cluster");
    }

    public boolean has(Prerequisite wanted) {
        return means.contains(wanted);
    }
}

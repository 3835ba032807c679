package io.belfry.node;

import static java.util.Objects.requireNonNull;

import io.belfry.impl.internal.ClusterState;
import io.belfry.log.internal.LogHost;
import io.belfry.log.internal.ReplicatedLog;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Refuses new data before a disk is full, to leave room for logging that old data is consumed. A replica stops at a full disk, and then
 * nothing can be drained. Safe for any thread.
 */
final class DiskSpace {
    private static final long LEAST_RESERVE_BYTES = 16 << 20;
    private static final long MOST_RESERVE_BYTES = 512 << 20;
    private static final long FRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private record Reading(long at, Path folder, long free, long reserve) {
        boolean isNearlyFull() {
            return free < reserve;
        }
    }

    private final ClusterState cluster;
    private final ReplicatedLog log;
    private final LogHost host;
    private final Supplier<DataSettings> settings;
    private volatile Reading last;
    private volatile Map<String, ClusterState.Status> statuses = Map.of();
    private volatile List<String> fullMajority = List.of();

    DiskSpace(ClusterState cluster, ReplicatedLog log, LogHost host, Supplier<DataSettings> settings) {
        this.host = host;
        this.cluster = cluster;
        this.log = log;
        this.settings = settings;
        last = measure(settings.get());
    }

    /** Tells the other members, and returns whether there is little enough room to look again soon. */
    boolean share() {
        Reading now = read();
        cluster.reportDisk(now.isNearlyFull());
        statuses = cluster.statuses();
        fullMajority = fullMajorityOf(log.voters());
        return now.free() < 4 * now.reserve();
    }

    /** Why nothing may be added to the default shard: this member's disk is nearly full, or a majority needs one that is. */
    Optional<String> refusal() {
        return refusal(true, fullMajority);
    }

    /** The same for a shard on these members. */
    Optional<String> refusalOn(List<String> replicas) {
        return refusal(replicas.contains(cluster.membership().memberName()), fullMajorityOf(replicas));
    }

    private Optional<String> refusal(boolean heldHere, List<String> others) {
        Reading now = read();
        if (heldHere && now.isNearlyFull()) {
            return Optional.of(describe(now) + " Consume or delete entries, or free some room.");
        }
        return others.isEmpty()
                ? Optional.empty()
                : Optional.of("The disk of " + String.join(" and of ", others)
                        + " is nearly full. Consume or delete entries, or free some room there.");
    }

    /** The voters whose disks are nearly full, if the others that can be reached are no majority. */
    private List<String> fullMajorityOf(List<String> voters) {
        Map<String, ClusterState.Status> known = statuses;
        List<String> full = voters.stream()
                .filter(voter -> known.containsKey(voter)
                        && requireNonNull(known.get(voter)).diskNearlyFull())
                .toList();
        long roomy = voters.stream().filter(known::containsKey).count() - full.size();
        return 2 * roomy > voters.size() ? List.of() : full;
    }

    Optional<String> problem() {
        Reading now = read();
        return refusal().or(() -> now.free() < now.reserve() * 3 / 2 ? Optional.of(describe(now)) : Optional.empty());
    }

    private static String describe(Reading reading) {
        return "The disk that holds " + reading.folder() + " is nearly full, with " + (reading.free() >> 20)
                + " MiB free. Below " + (reading.reserve() >> 20) + " MiB this member takes no new data.";
    }

    private Reading read() {
        if (host.platform().nanoTime() - last.at() > FRESH_NANOS) {
            last = measure(settings.get());
        }
        return last;
    }

    /** The reserve covers {@code snapshot.log.bytes} of log growth. An unmeasurable disk counts as free: the replica reports its faults. */
    private Reading measure(DataSettings settings) {
        LogHost.DiskUsage disk = host.measure(settings.folder());
        long size = disk.size();
        long reserve =
                Math.max(LEAST_RESERVE_BYTES + settings.snapshotBytes(), Math.min(size / 20, MOST_RESERVE_BYTES));
        return new Reading(
                host.platform().nanoTime(), settings.folder(), size == 0 ? Long.MAX_VALUE : disk.free(), reserve);
    }
}

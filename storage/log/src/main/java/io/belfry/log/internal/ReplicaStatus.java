package io.belfry.log.internal;

import java.util.List;
import java.util.Optional;

/**
 * A shard as one replica sees it. The components are those of {@link io.belfry.api.admin.ShardView}.
 *
 * @param bytes what the machine's files take, or what has come of a snapshot that is to replace them
 */
public record ReplicaStatus(
        Optional<String> clusterId,
        Optional<String> leader,
        List<String> voters,
        List<String> nonVoters,
        boolean isReady,
        boolean isStopped,
        long revision,
        long term,
        long appliedIndex,
        long snapshotIndex,
        long bytes,
        List<String> problems) {
    /** Stands for a replica of which nothing is known. */
    public static final ReplicaStatus UNKNOWN = new ReplicaStatus(
            Optional.empty(), Optional.empty(), List.of(), List.of(), false, false, 0, 0, -1, -1, 0, List.of());
}

package io.belfry.node.shard;

import io.belfry.api.admin.ShardView;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicaStatus;
import io.belfry.topic.catalogue.Shard;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A shard as an operator sees it. */
record ShardOverview(
        String name,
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
        boolean hasReplica,
        int topics,
        long bytes,
        long waitingRecords,
        Optional<Move> move,
        List<String> problems)
        implements ShardView {
    private record Moving(List<String> from, List<String> to, long copiedBytes) implements Move {}

    static ShardView ofDefault(ReplicaReport own, int topics) {
        ReplicaStatus status = own.status();
        List<String> problems = new ArrayList<>(status.problems());
        problems.addAll(own.relayProblems());
        return new ShardOverview(
                LogSettings.DEFAULT_SHARD,
                status.clusterId(),
                status.leader(),
                status.voters(),
                status.nonVoters(),
                status.isReady(),
                status.isStopped(),
                status.revision(),
                status.term(),
                status.appliedIndex(),
                status.snapshotIndex(),
                true,
                topics,
                status.bytes(),
                own.waiting(),
                Optional.empty(),
                List.copyOf(problems));
    }

    /** What is true of the shard comes from a replica that has caught up, and what is true of this member's replica from that. */
    static ShardView of(Shard shard, int topics, String self, ShardDirectory directory) {
        Optional<ReplicaReport> own = directory.reportOf(shard, self);
        Optional<String> leader = directory.leaderOf(shard);
        ReplicaReport best = own.filter(report -> report.status().isReady())
                .or(() -> directory.leadersReport(shard))
                .or(() -> own)
                .orElse(ReplicaReport.UNKNOWN);
        ReplicaStatus status = own.orElse(best).status();
        List<String> voters = leader.isPresent() && !best.status().voters().isEmpty()
                ? best.status().voters()
                : shard.isFounded() ? shard.voters() : shard.replicas();
        List<String> problems =
                new ArrayList<>(own.map(report -> report.status().problems()).orElse(List.of()));
        problems.addAll(best.relayProblems());
        List<String> to = shard.replicas().stream()
                .filter(member -> !shard.voters().contains(member))
                .toList();
        Optional<Move> move = Optional.empty();
        if (shard.isFounded() && !shard.isSettled()) {
            long copied = to.stream()
                    .mapToLong(member -> directory
                            .reportOf(shard, member)
                            .map(report -> report.status().bytes())
                            .orElse(0L))
                    .min()
                    .orElse(Long.MAX_VALUE);
            move = Optional.of(new Moving(
                    shard.voters().stream()
                            .filter(member -> !shard.replicas().contains(member))
                            .toList(),
                    to,
                    Math.min(copied, best.status().bytes())));
            to.stream()
                    .filter(member -> !directory.answers(member))
                    .forEach(member -> problems.add("Its move waits for " + member
                            + ", which does not answer. Start that, or run belfry:shard-move " + shard.name() + " "
                            + member + " OTHER-MEMBER."));
        }
        return new ShardOverview(
                shard.name(),
                status.clusterId(),
                leader,
                voters,
                List.of(),
                own.isPresent() ? status.isReady() : leader.isPresent(),
                own.isPresent() && status.isStopped(),
                0,
                status.term(),
                status.appliedIndex(),
                status.snapshotIndex(),
                own.isPresent(),
                topics,
                best.status().bytes(),
                best.waiting(),
                move,
                List.copyOf(problems));
    }
}

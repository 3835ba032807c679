package io.belfry.log.supervision;

import io.belfry.api.admin.ShardView;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.proposal.AppliedIndex;
import io.belfry.log.ratis.RaftMembership;
import io.belfry.log.ratis.RaftReplica;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.ratis.statemachine.SnapshotInfo;

/** A shard as an operator sees it. */
public record ShardStatus(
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
        List<String> problems)
        implements ShardView {
    public static ShardStatus of(
            ReplicaSupervisor supervisor, AppliedIndex progress, long revision, List<String> ownersProblems) {
        LogSettings settings = supervisor.settings();
        RaftReplica replica = supervisor.replica().orElse(null);
        List<String> problems = new ArrayList<>();
        supervisor.problem().ifPresent(problems::add);
        problems.addAll(ownersProblems);
        if (replica == null) {
            List<String> voters =
                    supervisor.state() == ReplicaSupervisor.State.BLANK ? List.of(settings.memberName()) : List.of();
            return new ShardStatus(
                    settings.shard(),
                    Optional.empty(),
                    voters.stream().findAny(),
                    voters,
                    List.of(),
                    !voters.isEmpty(),
                    supervisor.state() == ReplicaSupervisor.State.FAILED,
                    0,
                    0,
                    -1,
                    -1,
                    List.copyOf(problems));
        }
        replica.abstention().problem().ifPresent(problems::add);
        replica.snapshots().check().problem().ifPresent(problems::add);
        RaftMembership members = replica.membership();
        members.voters().stream()
                .filter(voter -> !settings.lists(voter))
                .forEach(voter -> problems.add(
                        "The voter " + voter + " is not in the setting members. List it, or run belfry:voter-remove."));
        Optional<String> leader = replica.leader();
        SnapshotInfo snapshot = replica.machine().getLatestSnapshot();
        return new ShardStatus(
                settings.shard(),
                replica.group().map(group -> group.getUuid().toString()),
                leader,
                members.voters(),
                members.nonVoters(),
                leader.isPresent() && progress.isCaughtUp(),
                false,
                revision,
                replica.term(),
                progress.get(),
                snapshot == null ? -1 : snapshot.getIndex(),
                List.copyOf(problems));
    }
}

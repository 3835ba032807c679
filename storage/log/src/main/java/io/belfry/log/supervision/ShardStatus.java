package io.belfry.log.supervision;

import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicaStatus;
import io.belfry.log.internal.StateMachine;
import io.belfry.log.proposal.AppliedIndex;
import io.belfry.log.ratis.RaftMembership;
import io.belfry.log.ratis.RaftReplica;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.ratis.statemachine.SnapshotInfo;

/** Gathers a replica's status for operators. */
public final class ShardStatus {
    private ShardStatus() {}

    public static ReplicaStatus of(
            ReplicaSupervisor supervisor, AppliedIndex progress, StateMachine machine, List<String> ownersProblems) {
        LogSettings settings = supervisor.settings();
        RaftReplica replica = supervisor.replica().orElse(null);
        List<String> problems = new ArrayList<>();
        supervisor.problem().ifPresent(problems::add);
        problems.addAll(ownersProblems);
        if (replica == null) {
            List<String> voters =
                    supervisor.state() == ReplicaSupervisor.State.BLANK ? List.of(settings.memberName()) : List.of();
            return new ReplicaStatus(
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
                    0,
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
        return new ReplicaStatus(
                replica.group().map(group -> group.getUuid().toString()),
                leader,
                members.voters(),
                members.nonVoters(),
                leader.isPresent() && progress.isCaughtUp(),
                false,
                machine.revision(),
                replica.term(),
                progress.get(),
                snapshot == null ? -1 : snapshot.getIndex(),
                Math.max(machine.files().bytes(), replica.snapshots().receivedBytes()),
                List.copyOf(problems));
    }
}

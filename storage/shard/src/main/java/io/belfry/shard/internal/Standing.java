package io.belfry.shard.internal;

import io.belfry.api.admin.ShardView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.ratis.statemachine.SnapshotInfo;

/** A shard as an operator sees it. */
record Standing(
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
    static Standing of(Keeper keeper, Progress progress, long revision, List<String> ownersProblems) {
        ShardSettings settings = keeper.settings();
        Engine engine = keeper.engine();
        List<String> problems = new ArrayList<>();
        keeper.trouble().ifPresent(trouble -> problems.add("This member's replica is stopped. " + trouble));
        keeper.awaited().ifPresent(problems::add);
        problems.addAll(ownersProblems);
        if (engine == null) {
            List<String> voters = keeper.isBlank() ? List.of(settings.memberName()) : List.of();
            return new Standing(
                    Shard.NAME,
                    Optional.empty(),
                    voters.stream().findAny(),
                    voters,
                    List.of(),
                    !voters.isEmpty(),
                    keeper.trouble().isPresent(),
                    0,
                    0,
                    -1,
                    -1,
                    List.copyOf(problems));
        }
        engine.abstention().problem().ifPresent(problems::add);
        engine.replica().check().problem().ifPresent(problems::add);
        Roll roll = engine.roll();
        roll.voters().stream()
                .filter(voter -> !settings.lists(voter))
                .forEach(voter -> problems.add(
                        "The voter " + voter + " is not in the setting members. List it, or run belfry:voter-remove."));
        Optional<String> leader = engine.leader();
        SnapshotInfo snapshot = engine.replica().getLatestSnapshot();
        return new Standing(
                Shard.NAME,
                engine.group().map(group -> group.getUuid().toString()),
                leader,
                roll.voters(),
                roll.nonVoters(),
                leader.isPresent() && progress.isCaughtUp(),
                false,
                revision,
                engine.term(),
                progress.applied(),
                snapshot == null ? -1 : snapshot.getIndex(),
                List.copyOf(problems));
    }
}

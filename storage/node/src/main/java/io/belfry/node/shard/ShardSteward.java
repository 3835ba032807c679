package io.belfry.node.shard;

import io.belfry.log.internal.ReplicatedLog;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.catalogue.PlacementWish;
import io.belfry.topic.catalogue.Shard;
import io.belfry.topic.catalogue.ShardPlanner;
import io.belfry.topic.state.CatalogueCommands;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The duties of a leader. For each shard that this member leads, it changes the voters one at a time until they are
 * those of the catalogue, and then hands over to the preferred leader. It keeps nothing that a successor would need, so
 * a move survives any restart. For one thread.
 */
final class ShardSteward {
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** How long a member must have been fit to lead, so that one which comes and goes does not. */
    private static final long PROBATION_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** Commands wait during a handover, so one that fails is not soon repeated. */
    private static final long HANDOVER_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(20);

    private static final class Duty {
        CompletableFuture<?> underWay = CompletableFuture.completedFuture(0);
        long resumeAt;
        long handOverAt;

        Duty(long now) {
            resumeAt = now;
            handOverAt = now + PROBATION_NANOS;
        }
    }

    private final ShardContext context;
    private final TopicProposer home;
    private final KnownShards known;
    private final LocalReplicas local;
    private final ShardDirectory directory;
    private final Map<Long, Duty> duties = new HashMap<>();
    private CompletableFuture<?> planning = CompletableFuture.completedFuture(0);

    ShardSteward(ShardContext context, KnownShards known, LocalReplicas local, ShardDirectory directory) {
        this.context = context;
        this.home = context.home();
        this.known = known;
        this.local = local;
        this.directory = directory;
    }

    void step() {
        duties.keySet()
                .removeIf(id -> local.find(id)
                        .filter(replica -> replica.log().isLeader())
                        .isEmpty());
        if (!home.log().isReady()) {
            return;
        }
        plan();
        long now = context.platform().nanoTime();
        for (Shard shard : known.all()) {
            local.find(shard.id())
                    .map(ShardReplica::log)
                    .filter(ReplicatedLog::isLeader)
                    .ifPresent(log -> {
                        Duty duty = duties.computeIfAbsent(shard.id(), id -> new Duty(now));
                        if (duty.underWay.isDone() && now - duty.resumeAt >= 0) {
                            lead(shard, log, duty, now);
                        }
                    });
        }
    }

    /** On the default shard's leader. */
    private void plan() {
        if (planning.isDone()
                && home.log().isLeader()
                && !home.log().isBlank()
                && home.host().isAtLevel()
                && !home.host().isMeetingMembers(PlacementWish.NONE)) {
            home.host()
                    .members()
                    .filter(members ->
                            home.machine().look(state -> new ShardPlanner(state.catalogue(), members).hasWork()))
                    .ifPresent(members -> planning = home.submitAndApply(new CatalogueCommands.Plan(members)));
        }
    }

    private void lead(Shard shard, ReplicatedLog log, Duty duty, long now) {
        if (!shard.isSettled() || !log.voters().equals(shard.replicas())) {
            duty.resumeAt = now + RETRY_NANOS;
            duty.underWay = home.latest(
                            state -> state.catalogue().find(shard.name()).filter(latest -> latest.id() == shard.id()))
                    .thenCompose(latest -> latest.isPresent()
                            ? approach(latest.get(), log).thenApply(done -> true)
                            : CompletableFuture.completedFuture(false));
            return;
        }
        Optional<String> heir =
                known.preferredLeader(shard).filter(member -> !member.equals(context.self()) && isFit(shard, member));
        if (heir.isEmpty()) {
            duty.handOverAt = duty.handOverAt - now > PROBATION_NANOS ? duty.handOverAt : now + PROBATION_NANOS;
        } else if (now - duty.handOverAt >= 0) {
            duty.handOverAt = now + HANDOVER_PAUSE_NANOS;
            duty.underWay = log.transferLeadership(heir.get());
        }
    }

    /** Voters come before any goes, so the shard never has fewer sound copies than before. */
    private CompletableFuture<?> approach(Shard shard, ReplicatedLog log) {
        String self = context.self();
        List<String> voters = log.voters();
        List<String> missing = shard.replicas().stream()
                .filter(member -> !voters.contains(member))
                .toList();
        if (!missing.isEmpty()) {
            return missing.stream()
                    .filter(member -> directory
                            .reportOf(shard, member)
                            .flatMap(report -> report.status().clusterId())
                            .isPresent())
                    .findFirst()
                    .map(member -> log.setVoter(member, true))
                    .orElseGet(() -> CompletableFuture.completedFuture(null));
        }
        List<String> surplus = voters.stream()
                .filter(member -> !shard.replicas().contains(member))
                .toList();
        if (surplus.contains(self)) {
            return shard.replicas().stream()
                    .filter(member -> isFit(shard, member))
                    .findFirst()
                    .map(log::transferLeadership)
                    .orElseGet(() -> CompletableFuture.completedFuture(false));
        }
        if (!surplus.isEmpty()) {
            return log.setVoter(surplus.get(0), false);
        }
        // A vote for one that has it changes nothing, and completes only once the voters are committed.
        return (shard.isFounded() ? log.setVoter(self, true) : CompletableFuture.<Void>completedFuture(null))
                .thenCompose(committed ->
                        home.submitAndApply(new CatalogueCommands.SettleVoters(shard.name(), shard.id(), voters)));
    }

    private boolean isFit(Shard shard, String member) {
        return directory
                .reportOf(shard, member)
                .map(ReplicaReport::status)
                .filter(status -> status.isReady() && status.problems().isEmpty())
                .isPresent();
    }
}

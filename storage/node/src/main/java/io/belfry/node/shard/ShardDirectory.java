package io.belfry.node.shard;

import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.topic.catalogue.Shard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Knows who leads each shard and who can serve it. It asks each other member about all of its replicas at once, so
 * the number of calls does not grow with the shards. Safe for any thread.
 */
final class ShardDirectory {
    private static final Duration CALL = Duration.ofSeconds(3);
    private static final long CALM_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long EAGER_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** A shard that has been without a leader, or moving, for this long is no longer asked about eagerly. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(15);

    private record Asking(long at, CompletableFuture<?> call) {}

    private final ShardContext context;
    private final KnownShards known;
    private final LocalReplicas local;
    private final PeriodicTask task;

    /** By the member and then the shard's id. A member whose last call failed is left out. */
    private final Map<String, Map<Long, ReplicaReport>> heard = new ConcurrentSkipListMap<>();

    private volatile boolean doubted;

    // For the task.
    private final Map<String, Asking> asking = new HashMap<>();
    private long calmAt;
    private long eagerUntil;

    ShardDirectory(ShardContext context, KnownShards known, LocalReplicas local) {
        this.context = context;
        this.known = known;
        this.local = local;
        this.task = new PeriodicTask(context.platform(), this::step);
        this.calmAt = context.platform().nanoTime();
        this.eagerUntil = calmAt;
    }

    void start() {
        known.onChange(this::doubt);
        task.start();
    }

    void close() {
        task.close();
    }

    /** Has the members asked again soon, since a call has failed or the catalogue has changed. It never blocks. */
    void doubt() {
        doubted = true;
        task.wake();
    }

    /** As this member's replica knows it, or else the member that claims to lead in the latest term. */
    Optional<String> leaderOf(Shard shard) {
        return local.find(shard.id())
                .filter(replica -> replica.log().isReady())
                .flatMap(replica -> replica.log().leader())
                .or(() -> claimant(shard));
    }

    /** The members whose replicas have caught up: this one, the leader, and then the others. */
    List<String> serversOf(Shard shard) {
        List<String> servers = new ArrayList<>();
        local.find(shard.id())
                .filter(replica -> replica.log().isReady())
                .ifPresent(replica -> servers.add(context.self()));
        claimant(shard).ifPresent(servers::add);
        shard.voters().stream()
                .filter(member -> heardOf(shard, member)
                        .filter(report -> report.status().isReady())
                        .isPresent())
                .forEach(servers::add);
        return servers.stream().distinct().toList();
    }

    /** Empty if that member has no replica, or does not answer. */
    Optional<ReplicaReport> reportOf(Shard shard, String member) {
        return member.equals(context.self())
                ? local.find(shard.id()).map(replica -> replica.report(List.of()))
                : heardOf(shard, member);
    }

    Optional<ReplicaReport> leadersReport(Shard shard) {
        return leaderOf(shard).flatMap(leader -> reportOf(shard, leader));
    }

    /** What another member that leads the shard says after this call. Empty if it has turned out not to lead. */
    CompletableFuture<Optional<ReplicaReport>> askLeader(Shard shard) {
        return claimant(shard)
                .map(leader -> context.host()
                        .call(leader, new ShardRequest.Reports().toBytes(), CALL)
                        .thenApply(answer -> ShardRequest.Reports.in(answer).stream()
                                .filter(report -> report.shard() == shard.id()
                                        && report.status().leader().equals(Optional.of(leader)))
                                .findAny()))
                .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty()));
    }

    boolean answers(String member) {
        return heard.containsKey(member) || member.equals(context.self());
    }

    private Optional<ReplicaReport> heardOf(Shard shard, String member) {
        return Optional.ofNullable(heard.get(member)).map(reports -> reports.get(shard.id()));
    }

    private Optional<String> claimant(Shard shard) {
        String leader = null;
        long term = -1;
        for (Map.Entry<String, Map<Long, ReplicaReport>> member : heard.entrySet()) {
            ReplicaReport report = member.getValue().get(shard.id());
            if (report != null
                    && report.status().term() > term
                    && report.status().leader().equals(Optional.of(member.getKey()))) {
                leader = member.getKey();
                term = report.status().term();
            }
        }
        return Optional.ofNullable(leader);
    }

    private boolean step() {
        List<String> others =
                known.all().isEmpty() ? List.of() : context.settings().get().others();
        heard.keySet().retainAll(others);
        asking.keySet().retainAll(others);
        long now = context.platform().nanoTime();
        boolean calm = known.all().stream()
                .allMatch(shard -> shard.isSettled() && leaderOf(shard).isPresent());
        calmAt = calm ? now : calmAt;
        if (doubted) {
            doubted = false;
            eagerUntil = now + CALM_NANOS / 4;
        }
        boolean eager = eagerUntil - now > 0 || (!calm && now - calmAt < PATIENCE_NANOS);
        for (String member : others) {
            Asking last = asking.get(member);
            if (last == null || (last.call().isDone() && now - last.at() >= (eager ? EAGER_NANOS : CALM_NANOS))) {
                asking.put(member, new Asking(now, ask(member)));
            }
        }
        return eager && !others.isEmpty();
    }

    private CompletableFuture<?> ask(String member) {
        return context.host()
                .call(member, new ShardRequest.Reports().toBytes(), CALL)
                .thenAccept(answer -> heard.put(
                        member,
                        ShardRequest.Reports.in(answer).stream()
                                .collect(Collectors.toMap(ReplicaReport::shard, report -> report))))
                .exceptionally(failure -> {
                    heard.remove(member);
                    return null;
                });
    }
}

package io.belfry.topic.relay;

import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.catalogue.Shard;
import io.belfry.topic.routing.TopicRouter;
import io.belfry.topic.state.SyncCommands;
import io.belfry.topic.state.TopicsState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/**
 * On the default shard's leader: sends each shard the definitions that it lacks, one batch at a time. A new leader
 * also asks each shard for its token, which finds one that was restored from another moment than the catalogue.
 */
public final class DefinitionRelay implements TopicsState.Observer, AutoCloseable {
    private final TopicRouter router;
    private final TopicProposer catalogue;
    private final PeriodicTask task;

    // For the task, by the shards' ids.
    private final Map<Long, CompletableFuture<?>> underWay = new HashMap<>();
    private final Set<Long> inStep = new HashSet<>();

    /** To be made before the log starts. */
    public DefinitionRelay(TopicRouter router) {
        this.router = router;
        this.catalogue = router.proposer();
        this.task = new PeriodicTask(catalogue.platform(), this::step);
        catalogue.log().onLeadershipChange(task::wake);
    }

    public void start() {
        task.start();
    }

    @Override
    public void onTopics() {
        task.wake();
    }

    @Override
    public void onCatalogue() {
        task.wake();
    }

    @Override
    public void close() {
        task.close();
    }

    private boolean step() {
        underWay.entrySet().removeIf(each -> {
            boolean done = each.getValue().isDone();
            if (done && !each.getValue().isCompletedExceptionally()) {
                inStep.add(each.getKey());
            }
            return done;
        });
        if (!catalogue.log().isLeader()) {
            inStep.clear();
            return false;
        }
        List<Shard> due = catalogue.machine().look(state -> {
            inStep.retainAll(state.catalogue().shards().stream().map(Shard::id).collect(Collectors.toSet()));
            return state.catalogue().shards().stream()
                    .filter(shard -> !inStep.contains(shard.id())
                            || !state.catalogue().feedOf(shard.name()).isEmpty())
                    .toList();
        });
        for (Shard shard : due) {
            if (shard.isFounded() && !underWay.containsKey(shard.id()) && router.hasLeader(shard.name())) {
                nextFor(shard).ifPresent(sync -> send(shard, sync));
            }
        }
        return !due.isEmpty();
    }

    private Optional<SyncCommands.Sync> nextFor(Shard shard) {
        return catalogue
                .machine()
                .look(state -> state.catalogue()
                        .find(shard.name())
                        .filter(present -> present.id() == shard.id())
                        .map(present -> SyncCommands.Sync.next(
                                state, shard.name(), ThreadLocalRandom.current().nextLong())));
    }

    /** After a failure the next step tries again. */
    private void send(Shard shard, SyncCommands.Sync sync) {
        CompletableFuture<?> sending = router.submit(shard.name(), sync).thenCompose(answer -> {
            if (answer[0] != sync.token()) {
                return catalogue.submitAndApply(new SyncCommands.Resync(shard.name(), shard.id(), answer[0]));
            }
            return sync.token() == sync.expected()
                    ? CompletableFuture.completedFuture(answer)
                    : catalogue.submitAndApply(new SyncCommands.Synced(
                            shard.name(), shard.id(), sync.expected(), sync.token(), sync.upTo(), sync.whole()));
        });
        underWay.put(shard.id(), sending);
        var unused = sending.thenRun(task::wake);
    }
}

package io.belfry.node.bucket;

import io.belfry.log.internal.ReplicatedLog;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.runtime.internal.Platform;
import io.belfry.topic.state.DefinitionCommands;
import java.util.concurrent.CompletableFuture;

/** On the leader: logs one tick after another while the records of a large commit wait to be appended. */
public final class RecordingTicker implements AutoCloseable {
    private final ReplicatedLog log;
    private final BucketMachine buckets;
    private final PeriodicTask task;
    private CompletableFuture<?> tick = CompletableFuture.completedFuture(0);

    public RecordingTicker(ReplicatedLog log, BucketMachine buckets, Platform platform) {
        this.log = log;
        this.buckets = buckets;
        this.task = new PeriodicTask(platform, this::step);
    }

    public void start() {
        buckets.onRecording(task::wake);
        log.onLeadershipChange(task::wake);
        task.start();
    }

    @Override
    public void close() {
        task.close();
    }

    private boolean step() {
        if (tick.isDone() && log.isLeader() && buckets.isRecording()) {
            tick = log.proposeIdempotent(new DefinitionCommands.Tick().encode());
            var unused = tick.thenRun(task::wake);
        }
        return false;
    }
}

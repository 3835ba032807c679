package io.belfry.itests.probe.client;

import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.ShardView;
import io.belfry.api.data.ShardAdmin;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.RunFact.Standing;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Records each change of this node's replica state and clock offset in the journal. */
final class ReplicaMonitor {
    private static final double HOUR_MILLIS = 3_600_000;

    private final BrokerView view;
    private final ShardAdmin shards;
    private final Journal journal;
    private final long epoch;
    private @Nullable Standing last;

    /** Takes the true time, in milliseconds, at which the monotonic clock read zero. */
    ReplicaMonitor(BrokerView view, ShardAdmin shards, Journal journal, long epoch) {
        this.view = view;
        this.shards = shards;
        this.journal = journal;
        this.epoch = epoch;
    }

    boolean isReady() {
        return shards.shards().get(0).isReady();
    }

    void look() {
        ShardView shard = shards.shards().get(0);
        long offMillis = System.currentTimeMillis() - System.nanoTime() / 1_000_000 - epoch;
        Standing now = new Standing(
                shard.leader().equals(Optional.of(view.memberName())),
                shard.isReady(),
                shard.isStopped() ? String.join(" ", shard.problems()) : "",
                Math.round(offMillis / HOUR_MILLIS));
        if (!now.equals(last)) {
            last = now;
            journal.note(now);
        }
    }
}

package io.belfry.itests.probe.client;

import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.ShardView;
import io.belfry.api.data.ShardAdmin;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.RunFact.Standing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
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
        return areReady(shards.shards());
    }

    /** Whether this node has every replica that it should, each has caught up, and none moves. */
    private boolean areReady(List<ShardView> all) {
        return all.stream()
                .allMatch(shard -> shard.isReady()
                        && shard.move().isEmpty()
                        && (shard.hasReplica() || !shard.voters().contains(view.memberName())));
    }

    void look() {
        List<ShardView> all = shards.shards();
        long offMillis = System.currentTimeMillis() - System.nanoTime() / 1_000_000 - epoch;
        Standing now = new Standing(
                all.get(0).leader().equals(Optional.of(view.memberName())),
                areReady(all),
                all.stream()
                        .filter(ShardView::isStopped)
                        .flatMap(shard -> shard.problems().stream())
                        .collect(Collectors.joining(" ")),
                Math.round(offMillis / HOUR_MILLIS));
        if (!now.equals(last)) {
            last = now;
            journal.note(now);
        }
    }
}

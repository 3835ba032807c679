package io.belfry.monitor.internal;

import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Connector;
import io.belfry.api.admin.ProblemSource;
import io.belfry.api.admin.ShardView;
import io.belfry.api.queue.TopicService;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What runs on this member at one moment.
 *
 * @param shards gives none where no replica runs
 * @param hasData whether the data trees are installed, so that a replica should run
 */
public record Parts(
        Optional<BrokerView> broker,
        Supplier<List<ShardView>> shards,
        Optional<TopicService> topics,
        boolean hasData,
        List<ProblemSource> others) {
    boolean lacksShard() {
        return hasData && shards.get().isEmpty();
    }

    Stream<Connector> connectors() {
        return others.stream().filter(Connector.class::isInstance).map(Connector.class::cast);
    }

    /** Whether the default shard's replica, if one should run, has a leader and has caught up. Any other shard concerns only its own topics. */
    boolean isDefaultShardReady() {
        return shards.get().stream().findFirst().map(ShardView::isReady).orElse(!hasData);
    }
}

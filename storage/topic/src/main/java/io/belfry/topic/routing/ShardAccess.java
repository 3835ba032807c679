package io.belfry.topic.routing;

import io.belfry.log.internal.CommandQueue;
import io.belfry.topic.replica.ReplicaQuery;
import java.util.concurrent.CompletableFuture;

/** This member's way to the placed shards, whether or not it has replicas of them. Safe for any thread. */
public interface ShardAccess {
    /** Throws a {@link io.belfry.api.queue.QueueException} if there is no such shard. */
    CommandQueue commands(String shard);

    /** Asks one replica after another, until one answers or the deadline for calls has passed. */
    <T> CompletableFuture<T> ask(String shard, ReplicaQuery<T> query);

    boolean hasLeader(String shard);
}

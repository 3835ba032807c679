package io.belfry.inputs;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.ShardAdmin;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.TopicService;
import io.belfry.runtime.internal.MemoryAccounts;
import io.belfry.testkit.storage.StorageCluster;

/** One real member with its shard, for the whole JVM. It has no provider and no pusher, and so opens no socket. */
public final class SharedMember {
    private static final StorageCluster CLUSTER = StorageCluster.up(Scratch.folder(), 1);

    public static final TopicService TOPICS = CLUSTER.topics(1);
    public static final BucketService BUCKETS = CLUSTER.buckets(1);
    public static final NotificationProviderService BROKER = CLUSTER.broker(1);
    public static final DataBroker DATA = CLUSTER.data(1);
    public static final ShardAdmin SHARDS = CLUSTER.replica(1);
    public static final MemoryAccounts ACCOUNTS =
            CLUSTER.host(1).broker().services().memory();

    private SharedMember() {}
}

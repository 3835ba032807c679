package io.belfry.node.shard;

import io.belfry.log.internal.LogHost;
import io.belfry.log.internal.LogSettings;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.Platform;
import io.belfry.topic.access.TopicProposer;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * What the parts of this package share.
 *
 * @param home the proposer of the default shard
 * @param settings those of the default shard's replica, as they are now
 * @param memory what waiting proposals draw on
 */
public record ShardContext(
        TopicProposer home, LogHost host, Supplier<LogSettings> settings, Executor callbacks, MemoryAccount memory) {
    String self() {
        return settings.get().memberName();
    }

    Platform platform() {
        return host.platform();
    }
}

package io.belfry.node.shard;

import io.belfry.log.internal.ReplicatedLog;
import io.belfry.topic.ShardTopics;
import java.util.List;

/** This member's replica of a shard, with what runs on it. */
record ShardReplica(String name, long id, ShardTopics topics) {
    ReplicatedLog log() {
        return topics.replica().proposer().log();
    }

    ReplicaReport report(List<String> problems) {
        return new ReplicaReport(
                id,
                log().status(problems),
                topics.relay().waiting(),
                topics.relay().problems());
    }
}

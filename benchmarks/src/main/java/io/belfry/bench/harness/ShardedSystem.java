package io.belfry.bench.harness;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** One member of a cluster that spreads topics over shards. */
public interface ShardedSystem {
    /** Returns once it has met the others. Members count from 0. */
    void start(int member, List<Integer> ports, Path folder);

    /** Returns once it has a leader. */
    void createShard(String shard);

    /** An empty {@code shard} leaves the choice to the system. */
    void createTopic(String topic, String shard);

    CompletionStage<?> push(String topic, String body);

    /** Takes and deletes all of a topic's entries, and tells how many there were. */
    long drain(String topic);

    /** What the entries of all topics take, each counted once. */
    long storedBytes();

    /** What the files with entries take on this member's disk. */
    long bytesOnDisk();
}

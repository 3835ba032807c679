package io.belfry.topic.state;

import io.belfry.log.internal.LogSettings;
import java.util.List;

/**
 * Where a topic's entries are.
 *
 * @param shards one for each partition
 * @param behind those of them that have yet to take its latest definition
 */
public record TopicRoute(String topic, long incarnation, List<String> shards, List<String> behind) {
    /** The shards of a topic that is wholly where it is defined. A placed shard's own topics have these too. */
    public static final List<String> UNPLACED = List.of(LogSettings.DEFAULT_SHARD);

    public boolean isPlaced() {
        return !shards.equals(UNPLACED);
    }

    public boolean isSynced() {
        return behind.isEmpty();
    }
}

package io.belfry.topic.catalogue;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.log.internal.LogSettings;
import io.belfry.model.internal.StoredForm;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where a topic is asked to go.
 *
 * @param shard that of its first partition, or empty for any
 * @param partitions 0 if none were asked for
 */
public record PlacementWish(String shard, int partitions) {
    public static final StoredForm<PlacementWish> FORM =
            StoredForm.fields(PlacementWish.class, StoredForm.TEXT, StoredForm.INT);
    public static final PlacementWish NONE = new PlacementWish("", 0);

    /** The attributes that say this. They count only as a topic is made, and are not kept with its others. */
    public static final Set<String> ATTRIBUTES = Set.of(TopicAttributes.SHARD, TopicAttributes.PARTITIONS);

    public static final int MAX_PARTITIONS = 32;

    /** Takes attributes that have been checked. */
    public static PlacementWish of(Map<String, String> attributes) {
        String partitions =
                attributes.getOrDefault(TopicAttributes.PARTITIONS, "").strip();
        return new PlacementWish(
                attributes.getOrDefault(TopicAttributes.SHARD, ""),
                partitions.isEmpty() ? 0 : Integer.parseInt(partitions));
    }

    /** Whether the default shard alone cannot meet it. */
    public boolean needsShards() {
        return partitions > 1 || !(shard.isEmpty() || shard.equals(LogSettings.DEFAULT_SHARD));
    }

    /** Throws unless a topic that exists is as asked. */
    public void requireMetBy(String topic, List<String> shards) {
        if ((!shard.isEmpty() && !shard.equals(shards.get(0))) || (partitions != 0 && partitions != shards.size())) {
            throw new QueueException(
                    QueueException.Reason.INVALID,
                    "The topic " + topic
                            + (shards.size() == 1
                                    ? " has one partition, on the shard "
                                    : " has " + shards.size() + " partitions, on the shards ")
                            + String.join(", ", shards)
                            + ". A topic keeps the shards that it was made with, so make a new one, or move a replica with belfry:shard-move.");
        }
    }
}

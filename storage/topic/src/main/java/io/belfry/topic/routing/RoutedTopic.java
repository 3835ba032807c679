package io.belfry.topic.routing;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.QueueException;
import io.belfry.topic.reading.ReadEntry;
import io.belfry.topic.state.TopicRoute;
import java.util.List;

/** A topic that a call has found in the catalogue. */
public record RoutedTopic(TopicRoute route, Markers markers) {
    public String name() {
        return route.topic();
    }

    public List<String> shards() {
        return route.shards();
    }

    /** A marker of an earlier topic of this name may have a partition that is not there. Any shard takes it for outdated. */
    public String shardOf(Markers.Signed signed) {
        return shards().get(signed.partition() % shards().size());
    }

    /** Has the call start over if a shard has answered for a later topic of this name. */
    void requireSame(long incarnation) {
        if (incarnation != route.incarnation()) {
            throw new QueueException(QueueException.Reason.NO_SUCH_TOPIC, "The topic " + name() + " has been deleted.");
        }
    }

    Entry entryOf(String consumer, int partition, ReadEntry read) {
        var mark = read.lease().mark();
        return FoundEntry.of(consumer, read, () -> markers.write(consumer, partition, mark));
    }
}

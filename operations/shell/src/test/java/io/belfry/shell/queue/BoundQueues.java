package io.belfry.shell.queue;

import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.TopicService;

/** Sets the fields that Declarative Services would. */
public final class BoundQueues {
    private BoundQueues() {}

    public static void bind(ConsoleQueues queues, TopicService topics, BucketService buckets) {
        queues.topics = topics;
        queues.buckets = buckets;
    }
}

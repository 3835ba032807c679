package io.belfry.shell.queue;

import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.BucketView;
import io.belfry.api.queue.ConsumerView;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;

/** The services of topics and buckets, which are a feature of their own and may come and go. Safe for any thread. */
@Component(service = ConsoleQueues.class, immediate = true)
public final class ConsoleQueues {
    private static final String ABSENT =
            "Topics and buckets are not running. Run feature:install belfry-queue, or see the log.";

    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    volatile @Nullable TopicService topics;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    volatile @Nullable BucketService buckets;

    /** Throws if there is none. */
    public TopicService topics() {
        return present(topics);
    }

    /** Throws if there is none. */
    public BucketService buckets() {
        return present(buckets);
    }

    /** The topics' names for a completer: none if they cannot be had at once. */
    public Stream<String> topicNames() {
        TopicService service = topics;
        return service == null ? Stream.empty() : promptly(service.topics()).map(TopicView::name);
    }

    /** The same for consumers. */
    public Stream<String> consumerNames() {
        TopicService service = topics;
        return service == null
                ? Stream.empty()
                : promptly(service.topics())
                        .flatMap(topic -> topic.consumers().stream())
                        .map(ConsumerView::name);
    }

    /** The same for buckets. */
    public Stream<BucketView> knownBuckets() {
        BucketService service = buckets;
        return service == null ? Stream.empty() : promptly(service.buckets());
    }

    /** Without a leader a read waits for many seconds, and the prompt would freeze with it. */
    private static <T> Stream<T> promptly(CompletionStage<List<T>> read) {
        return read
                .exceptionally(failure -> List.of())
                .toCompletableFuture()
                .completeOnTimeout(List.of(), 1, TimeUnit.SECONDS)
                .join()
                .stream();
    }

    private static <T> T present(@Nullable T service) {
        if (service == null) {
            throw new IllegalStateException(ABSENT);
        }
        return service;
    }
}

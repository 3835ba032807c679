package io.belfry.testkit.storage;

import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicService;
import io.belfry.topic.internal.PushedTopics;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.awaitility.core.ConditionFactory;

/** Real topics and buckets in this JVM. */
public final class StorageCluster extends Replicas<StorageCluster> {
    private final Map<String, ?> settings;

    private StorageCluster(Path base, int size, Map<String, ?> settings) {
        super(base, size, Map.of());
        this.settings = settings;
    }

    /** Returns once each member is ready. */
    public static StorageCluster up(Path base, int size) {
        return up(base, size, Map.of());
    }

    /** With settings of the data broker. */
    public static StorageCluster up(Path base, int size, Map<String, ?> settings) {
        return new StorageCluster(base, size, settings).up();
    }

    /** A generous limit: it only ends a test that has failed. */
    public static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(10));
    }

    public static <T> T join(CompletionStage<T> stage) {
        return stage.toCompletableFuture().orTimeout(60, TimeUnit.SECONDS).join();
    }

    public static QueueException failureOf(CompletionStage<?> stage) {
        return (QueueException) catchThrowable(() -> join(stage)).getCause();
    }

    public TopicService topics(int number) {
        return replica(number).topics();
    }

    public BucketService buckets(int number) {
        return replica(number).buckets();
    }

    public PushedTopics pushed(int number) {
        return replica(number).pushed();
    }

    public NotificationProviderService broker(int number) {
        return host(number).broker().client("test", StorageCluster.class.getClassLoader());
    }

    public List<Path> parts(int number) throws IOException {
        return files(number, ".*\\.part");
    }

    @Override
    protected Map<String, ?> settings() {
        return settings;
    }

    @Override
    protected StorageCluster self() {
        return this;
    }
}

package io.belfry.queue;

import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.data.DataBroker;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicService;
import io.belfry.impl.internal.Router;
import io.belfry.queue.internal.PushedTopics;
import io.belfry.testkit.internal.world.Replicas;
import io.belfry.tree.DataBrokerImpl;
import io.belfry.tree.DataSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.awaitility.core.ConditionFactory;

/** Real queues in this JVM. */
public final class QueueCluster extends Replicas<QueueCluster, DataBrokerImpl> {
    private final Map<String, ?> settings;
    private final Map<Integer, Queues> queues = new ConcurrentHashMap<>();

    private QueueCluster(Path base, int size, Map<String, ?> settings) {
        super(base, size, Map.of());
        this.settings = settings;
    }

    /** Returns once each member is ready. */
    public static QueueCluster up(Path base, int size) {
        return up(base, size, Map.of());
    }

    /** With settings of the data broker. */
    public static QueueCluster up(Path base, int size, Map<String, ?> settings) {
        return new QueueCluster(base, size, settings).up();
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
        return queues.get(number).topics();
    }

    public BucketService buckets(int number) {
        return queues.get(number).buckets();
    }

    public PushedTopics pushed(int number) {
        return queues.get(number).pushed();
    }

    public DataBroker data(int number) {
        return replica(number).client("test");
    }

    public NotificationProviderService broker(int number) {
        return host(number).broker().client("test", QueueCluster.class.getClassLoader());
    }

    List<Path> parts(int number) throws IOException {
        return files(number, ".*\\.part");
    }

    @Override
    protected DataBrokerImpl open(int number, Path home) {
        Router router = host(number).broker().router();
        Queues annex = new Queues(router);
        queues.put(number, annex);
        return DataBrokerImpl.start(router, DataSettings.parse(settings, home), annex);
    }

    @Override
    protected void shut(DataBrokerImpl replica) {
        replica.close();
    }

    @Override
    protected QueueCluster self() {
        return this;
    }
}

package io.belfry.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.admin.ShardView;
import io.belfry.api.data.DataBroker;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicService;
import io.belfry.impl.internal.Router;
import io.belfry.queue.internal.PushedTopics;
import io.belfry.testkit.internal.world.Host;
import io.belfry.testkit.internal.world.Hosts;
import io.belfry.testkit.internal.world.RealWorld;
import io.belfry.tree.DataBrokerImpl;
import io.belfry.tree.DataSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;

/** Real queues in this JVM, numbered from 1. Their shards talk over loopback, and their brokers over the testkit's network. */
public final class QueueCluster implements AutoCloseable {
    private record Member(DataBrokerImpl data, Queues queues) {}

    private final Path base;
    private final Hosts hosts;
    private final Map<String, ?> settings;
    private final Map<Integer, Member> running = new ConcurrentSkipListMap<>();

    private QueueCluster(Path base, int size, Map<String, ?> settings) {
        this.base = base;
        this.settings = settings;
        hosts = new Hosts(new RealWorld(), size, Map.of());
        String members = IntStream.rangeClosed(1, size)
                .mapToObj(number -> "node-" + number + "=127.0.0.1:" + (freePort() - 2))
                .collect(Collectors.joining(","));
        hosts.all().forEach(host -> host.set("members", members));
    }

    /** Returns once each member is ready. */
    public static QueueCluster up(Path base, int size) {
        return up(base, size, Map.of());
    }

    /** With settings of the data broker. */
    public static QueueCluster up(Path base, int size, Map<String, ?> settings) {
        return new QueueCluster(base, size, settings)
                .start(IntStream.rangeClosed(1, size).toArray())
                .ready();
    }

    /** A generous limit: it only ends a test that has failed. */
    public static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
    }

    public static <T> T join(CompletionStage<T> stage) {
        return stage.toCompletableFuture().orTimeout(60, TimeUnit.SECONDS).join();
    }

    public static QueueException failureOf(CompletionStage<?> stage) {
        return (QueueException) catchThrowable(() -> join(stage)).getCause();
    }

    public QueueCluster start(int... numbers) {
        for (int number : numbers) {
            Router router = host(number).broker().router();
            Queues queues = new Queues(router);
            DataSettings parsed = DataSettings.parse(settings, base.resolve("node-" + number));
            running.put(number, new Member(DataBrokerImpl.start(router, parsed, queues), queues));
        }
        return this;
    }

    public QueueCluster ready() {
        hosts.awaitMembership();
        eventually()
                .untilAsserted(
                        () -> assertThat(running.keySet()).map(this::shard).allMatch(ShardView::isReady));
        return this;
    }

    /** Stops members' replicas and queues. Their brokers go on. */
    public void stop(int... numbers) {
        IntStream.of(numbers).forEach(number -> running.remove(number).data().close());
    }

    public TopicService topics(int number) {
        return running.get(number).queues().topics();
    }

    public BucketService buckets(int number) {
        return running.get(number).queues().buckets();
    }

    public PushedTopics pushed(int number) {
        return running.get(number).queues().pushed();
    }

    public DataBroker data(int number) {
        return running.get(number).data().client("test");
    }

    public NotificationProviderService broker(int number) {
        return host(number).broker().client("test", QueueCluster.class.getClassLoader());
    }

    public Host host(int number) {
        return hosts.all().get(number - 1);
    }

    public ShardView shard(int number) {
        return running.get(number).data().shards().get(0);
    }

    public Path folder(int number) {
        return base.resolve("node-" + number).resolve("belfry-data/default");
    }

    public int leader() {
        return eventually()
                .until(
                        () -> running.keySet().stream()
                                .filter(number -> shard(number).leader().equals(Optional.of("node-" + number)))
                                .findAny(),
                        Optional::isPresent)
                .get();
    }

    public List<Integer> followers() {
        int leader = leader();
        return running.keySet().stream().filter(number -> number != leader).toList();
    }

    @Override
    public void close() {
        running.values().parallelStream().forEach(member -> member.data().close());
        hosts.close();
    }

    /** Below the range that outgoing connections take their ports from. */
    private static int freePort() {
        while (true) {
            try (var socket = new ServerSocket(
                    ThreadLocalRandom.current().nextInt(10_000, 20_000), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                // Another may be free.
            }
        }
    }
}

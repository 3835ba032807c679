package io.belfry.inputs;

import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeListener;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.api.queue.TopicService;
import io.belfry.testkit.storage.StorageCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Work within every stated limit, under default settings, that must not exhaust this module's heap of 256 MB. */
@Tag("ci")
@Isolated
class HeapTest {
    private static final LogicalDatastoreType CONFIG = LogicalDatastoreType.CONFIGURATION;
    private static final long BUDGET = 64 << 20;
    private static final DataPath BIG = DataPath.of("big");

    @TempDir
    Path base;

    private final CountDownLatch gate = new CountDownLatch(1);
    private StorageCluster cluster;
    private DataBroker data;
    private long atRest;

    @BeforeEach
    void start() {
        assertThat(Runtime.getRuntime().maxMemory()).isEqualTo(256 << 20);
        // On a busy machine a million appends outlast the usual deadline, and these tests are not about speed.
        cluster = StorageCluster.up(base, 1, Map.of("commit.deadline.millis", 600_000));
        data = cluster.data(1);
        put(DataPath.of("first"), 1);
        atRest = Heap.live();
    }

    @AfterEach
    void stop() {
        gate.countDown();
        cluster.close();
    }

    @ParameterizedTest(name = "of many small objects: {0}")
    @ValueSource(booleans = {false, true})
    void blockedSubscriptionsToManyTypesKeepNoMoreThanTheBudget(boolean manySmall) {
        cluster.host(1).set("slow.after.millis", 1);
        NotificationProviderService broker = cluster.broker(1);

        for (int type = 0; type < 20; type++) {
            broker.subscribe("t" + type).group("g").to(event -> pass());
            for (int event = 0; event < 200; event++) {
                Object bulk = manySmall ? Probes.many(1000, i -> Map.of("port", i)) : Probes.x(100_000);
                broker.publish(JsonNotification.of("t" + type, Map.of("bulk", bulk)));
            }
        }

        assertThat(Heap.live() - atRest).isBetween(BUDGET / 2, BUDGET);
    }

    @Test
    void stringsThatTakeWholeRegionsOfTheHeapCountForThem() {
        cluster.host(1).set("slow.after.millis", 1);
        NotificationProviderService broker = cluster.broker(1);

        for (int type = 0; type < 8; type++) {
            broker.subscribe("t" + type).group("g").to(event -> pass());
            for (int event = 0; event < 40; event++) {
                broker.publish(JsonNotification.of("t" + type, Map.of("bulk", "x".repeat(530_000))));
            }
        }

        assertThat(Heap.live() - atRest).isBetween(BUDGET / 2, BUDGET);
    }

    @Test
    void treesOfLongStringsTakeNoMoreThanTheirWeight() {
        List<Object> kinds = List.of(
                "x".repeat(530_000),
                "a" + "\uD83D\uDE00".repeat(132_500),
                List.of(1, Map.of("text", "y".repeat(530_000)), "short"));

        for (int leaf = 0; leaf < 120; leaf++) {
            put(BIG.child("k" + leaf), kinds.get(leaf % 3));
        }

        assertThat(Heap.live() - atRest).isLessThan(BUDGET + BUDGET / 2);
        for (int leaf = 0; leaf < 3; leaf++) {
            assertThat(join(data.read(CONFIG, BIG.child("k" + leaf)))).contains(kinds.get(leaf));
        }
    }

    @Test
    void aBlockedDataListenerGetsItsLargeChangesMerged() {
        List<Object> heard = new CopyOnWriteArrayList<>();
        watch("/big", Selectors.all(), event -> {
            pass();
            heard.add(event.isInitial() ? "initial" : event.revision());
        });
        long last = 0;

        for (int round = 0; round < 700; round++) {
            last = put(BIG, round + Probes.x(400_000));
        }

        assertThat(Heap.live() - atRest).isLessThan(BUDGET);
        gate.countDown();
        Object present = last;
        eventually().until(() -> heard.contains(present));
        assertThat(heard).hasSizeLessThan(100).containsOnlyOnce("initial");
    }

    @ParameterizedTest(name = "{0} under {1}")
    @CsvSource({"/big,all", "/big/*,all", "/big/*,round-robin"})
    void aListenerHearsOfEveryLeafOfASubtreeAsLargeAsTheQuota(String pattern, String policy) {
        fill(BIG, 470_000);
        AtomicLong removed = new AtomicLong();
        AtomicLong live = new AtomicLong();
        watch(pattern, policy.equals("all") ? Selectors.all() : Selectors.roundRobin(), event -> {
            long count = event.removed().stream()
                    .filter(path -> !path.equals(BIG) && event.original().get(path) != null)
                    .count();
            live.set(Heap.live());
            removed.addAndGet(count);
        });

        join(data.newTransaction().delete(CONFIG, BIG).commit());

        eventually().until(() -> removed.get() == 470_000);
        assertThat(live.get() - atRest).as("the tree, and little else").isLessThan(BUDGET + BUDGET / 4);
    }

    @Test
    void theBacklogOfAGroupWithoutAnInstanceIsBoundedAndLeadsToThePresentAfterARestart() {
        fill(DataPath.of("ballast"), 290_000);
        watch("/big/*", Selectors.roundRobin(), event -> {}).close();
        long withBallast = Heap.live();

        for (int round = 0; round < 60; round++) {
            join(data.newTransaction().delete(CONFIG, BIG).commit());
            put(BIG, leaves(round * 100, 20_000));
        }

        assertThat(Heap.live() - withBallast).isLessThan(BUDGET / 2);
        cluster.stop(1);
        data = null;
        data = cluster.start(1).ready().data(1);
        Set<String> mirror = ConcurrentHashMap.newKeySet();
        watch("/big/*", Selectors.roundRobin(), event -> {
            event.removed().forEach(path -> mirror.remove(path.name()));
            event.created().keySet().forEach(path -> mirror.add(path.name()));
        });
        eventually().until(() -> mirror.equals(leaves(5900, 20_000).keySet()));
    }

    @Test
    void listenersThatAreBlockedOnWholeOldTreesStopCommitsThatAddUntilTheyGoOn() {
        Throwable refusal = catchThrowable(() -> {
            for (int round = 0; round < 8; round++) {
                DataPath tree = DataPath.of("tree" + round);
                fill(tree, 250_000);
                watch(tree.toString(), Selectors.all(), event -> pass());
                join(data.newTransaction().delete(CONFIG, tree).commit());
            }
        });

        assertThat(refusal).rootCause().hasMessageContaining("Blocked data listeners on node-1");
        assertThat(Heap.live() - atRest).isLessThan(2 * BUDGET);
        gate.countDown();
        eventually().ignoreExceptions().until(() -> put(BIG, 1) > 0);
    }

    @Test
    void aThousandTopicsTakeAThousandEventsEach() {
        TopicService topics = cluster.topics(1);
        Probes.many(1000, i -> topics.create("t" + i, Map.of())).forEach(StorageCluster::join);
        Probes.many(1000, i -> topics.bind("t" + i, "alarm", NotificationFilter.any()))
                .forEach(StorageCluster::join);
        var properties = MessageProperties.builder()
                .guarantee(Guarantee.AT_LEAST_ONCE)
                .deadline(Duration.ofMinutes(10))
                .build();
        NotificationProviderService broker = cluster.broker(1);

        var receipts = Probes.many(1000, i -> broker.publish(JsonNotification.of("alarm", Map.of("n", i)), properties));

        assertThat(Heap.live() - atRest).isLessThan(BUDGET);
        assertThat(receipts)
                .allMatch(receipt -> receipt.toCompletableFuture().join().chosen() == 1000);
        assertThat(join(topics.topics())).hasSize(1000).allMatch(topic -> topic.visible() == 1000);
    }

    private ListenerRegistration watch(String pattern, Selector selector, DataChangeListener listener) {
        ListenerRegistration registration = data.watch(CONFIG, PathPattern.parse(pattern))
                .group("g")
                .selector(selector)
                .to(listener);
        join(registration.spread());
        return registration;
    }

    private long put(DataPath path, Object value) {
        return join(data.newTransaction().put(CONFIG, path, value).commit()).revision();
    }

    private void fill(DataPath path, int leaves) {
        for (int from = 0; from < leaves; from += 10_000) {
            join(data.newTransaction().merge(CONFIG, path, leaves(from, 10_000)).commit());
        }
    }

    private static Map<String, Object> leaves(int from, int count) {
        return IntStream.range(from, from + count).boxed().collect(Collectors.toMap(i -> "k" + i, i -> i));
    }

    private void pass() {
        try {
            gate.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}

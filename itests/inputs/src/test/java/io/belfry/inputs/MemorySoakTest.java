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
import io.belfry.api.Overflow;
import io.belfry.api.Receipt;
import io.belfry.api.Selectors;
import io.belfry.api.admin.MemoryView;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataTransaction;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.api.queue.Entry;
import io.belfry.api.queue.TopicService;
import io.belfry.testkit.storage.StorageCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Seeded work of every size that the limits allow, against listeners that block, in this module's heap of 256 MB. A second
 * broker in the same heap publishes to the first, which has the trees and the topics.
 */
@Tag("long")
@Isolated
class MemorySoakTest {
    private static final LogicalDatastoreType CONFIG = LogicalDatastoreType.CONFIGURATION;
    private static final long QUOTA = 64 << 20;
    private static final long BUDGET = 64 << 20;
    private static final long SECOND_BUDGET = 8 << 20;
    /** The log's caches and queues, which the manual lists as outside of the budget. */
    private static final long RATIS = 32 << 20;

    private static final int MOST_GATES = 60;
    private static final MessageProperties CONFIRMED = MessageProperties.builder()
            .guarantee(Guarantee.AT_LEAST_ONCE)
            .deadline(Duration.ofSeconds(2))
            .build();

    /** A listener that blocks until it is let go, and what is checked of it then. */
    private record Gate(String type, CountDownLatch open, Runnable end) {}

    private final long seed = Long.getLong("belfry.seed", 1);
    private final Random random = new Random(seed);
    private final List<Gate> gates = new ArrayList<>();
    private final BitSet heard = new BitSet();
    private final BitSet confirmed = new BitSet();
    private final BitSet stored = new BitSet();
    private final BitSet confirmedForTopic = new BitSet();
    private final Map<String, Object> committed = new HashMap<>();
    private final List<NotificationProviderService> brokers = new ArrayList<>();
    private StorageCluster cluster;
    private DataBroker data;
    private int numbers;
    private int refusals;

    @Test
    void noMixOfWorkExhaustsTheHeapOrLosesWhatWasConfirmed(@TempDir Path base) {
        assertThat(Runtime.getRuntime().maxMemory()).isEqualTo(256 << 20);
        cluster = StorageCluster.up(base, 2, Map.of("first.voters", "node-1"));
        try {
            prepare();
            long atRest = Heap.live();
            long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(Long.getLong("belfry.minutes", 1));
            long most = 0;
            int steps = 0;
            while (System.nanoTime() - end < 0) {
                step();
                if (++steps % 4 == 0) {
                    long retained = Heap.live() - atRest - ledgerBytes();
                    if (retained > most && retained > QUOTA + BUDGET) {
                        System.out.printf(
                                "Step %d retains %,d bytes: %s%n%s%n",
                                steps, retained, memory(1), Heap.largestClasses());
                    }
                    most = Math.max(most, retained);
                    assertThat(memory(1).used())
                            .as("seed %d, step %d: %s", seed, steps, memory(1))
                            .isLessThan(BUDGET + BUDGET / 16);
                    assertThat(brokers.get(0)
                                    .publish(JsonNotification.of("pulse", Map.of()), MessageProperties.defaults())
                                    .toCompletableFuture()
                                    .join()
                                    .delivered())
                            .as("a small event still reaches a healthy listener")
                            .isTrue();
                    assertThat(most)
                            .as("seed %d, step %d: %s", seed, steps, memory(1))
                            .isLessThan(QUOTA + BUDGET + SECOND_BUDGET + RATIS);
                }
            }
            while (!gates.isEmpty()) {
                letGo();
            }
            eventually()
                    .until(() -> Stream.of(1, 2).allMatch(node -> memory(node).used() == 0));
            drainTopic();
            assertThat(lacking(confirmed, heard)).as("confirmed and not heard").isEmpty();
            assertThat(lacking(confirmedForTopic, stored))
                    .as("confirmed and not stored")
                    .isEmpty();
            assertThat(marksOf(tree())).isEqualTo(committed);
            System.out.printf(
                    "Seed %d: %,d steps, %,d events confirmed, %,d commits refused, at most %.1f MiB retained%n",
                    seed, steps, confirmed.cardinality(), refusals, most / (double) (1 << 20));
        } finally {
            gates.forEach(gate -> gate.open().countDown());
            cluster.close();
        }
    }

    private void prepare() {
        cluster.host(2).set("memory.max.bytes", SECOND_BUDGET);
        for (int node = 1; node <= 2; node++) {
            cluster.host(node).set("slow.after.millis", 100);
            brokers.add(cluster.broker(node));
        }
        data = cluster.data(1);
        join(cluster.topics(1).create("alarms", Map.of()));
        join(cluster.topics(1).bind("alarms", "alarm", NotificationFilter.any()));
        cluster.stop(2);
        join(brokers.get(0)
                .subscribe("alarm")
                .group("healthy")
                .selector(Selectors.all())
                .to(this::hear)
                .spread());
        brokers.get(0).subscribe("pulse").group("healthy").to(event -> {});
    }

    private void step() {
        switch (random.nextInt(12)) {
            case 0, 1 -> blockSubscriber();
            case 2 -> blockWatcher();
            case 3 -> {
                while (gates.size() > MOST_GATES || (!gates.isEmpty() && random.nextInt(3) == 0)) {
                    letGo();
                }
            }
            case 4, 5, 6 -> flood(gates.isEmpty() ? "alarm" : pick(gates).type());
            case 7 -> flood("alarm");
            case 8 -> drainTopic();
            default -> write();
        }
    }

    private void blockSubscriber() {
        String type = "t" + numbers++;
        var open = new CountDownLatch(1);
        ListenerRegistration registration = brokers.get(0)
                .subscribe(type)
                .group("g")
                .selector(pick(List.of(Selectors.all(), Selectors.roundRobin())))
                .overflow(pick(List.of(Overflow.values())))
                .capacity(pick(List.of(1, 100, 16_384, 1 << 22)))
                .to(event -> {
                    pass(open);
                    hear(event);
                });
        join(registration.spread());
        gates.add(new Gate(type, open, registration::unsubscribe));
    }

    /** Its mirror must come to equal the tree, whatever was merged or started over. */
    private void blockWatcher() {
        var open = new CountDownLatch(1);
        Map<String, Object> mirror = new ConcurrentHashMap<>();
        boolean shares = random.nextBoolean();
        ListenerRegistration registration = data.watch(CONFIG, PathPattern.parse("/data/*"))
                .group("g" + numbers++)
                .scope(pick(List.of(DataChangeScope.ONE, DataChangeScope.SUBTREE)))
                .selector(shares ? Selectors.roundRobin() : Selectors.all())
                .to(event -> {
                    pass(open);
                    mirror(event, mirror);
                });
        join(registration.spread());
        if (shares) {
            mirror.putAll(committed);
        }
        gates.add(new Gate("alarm", open, () -> {
            eventually()
                    .untilAsserted(() -> assertThat(mirror)
                            .as("%s, sharing: %s, %s", registration.group(), shares, memory(1))
                            .isEqualTo(committed));
            registration.unsubscribe();
        }));
    }

    private void letGo() {
        Gate gate = gates.remove(random.nextInt(gates.size()));
        gate.open().countDown();
        gate.end().run();
    }

    private void flood(String type) {
        int node = random.nextInt(2);
        int kind = random.nextInt(5);
        boolean reliable = type.equals("alarm") || random.nextInt(3) == 0;
        int count = List.of(reliable ? 2000 : 20_000, 200, 30, 200, 10).get(kind);
        for (int i = 0; i < count; i++) {
            int number = numbers++;
            Object bulk = switch (kind) {
                case 0 -> "small";
                case 1 -> Probes.x(100_000);
                case 2 -> "\u4E00".repeat(300_000);
                case 3 -> Probes.many(1000, port -> Map.of("port", port));
                default -> Probes.many(40_000, port -> Map.of("p", port));
            };
            var event = JsonNotification.of(type, Map.of("n", number, "bulk", bulk));
            if (reliable) {
                var unused = brokers.get(node)
                        .offer(event, CONFIRMED)
                        .thenAccept(receipt -> confirm(receipt, number, type, node));
            } else {
                brokers.get(node).publish(event);
            }
        }
    }

    /** Each object has a mark, which every write to it changes. */
    private void write() {
        String name = "o" + random.nextInt(6);
        DataPath path = DataPath.of("data", name);
        int kind = random.nextInt(4);
        for (int left = List.of(1, 40, 1 + random.nextInt(20), 6).get(kind); left > 0; left--) {
            int mark = numbers++;
            DataTransaction transaction = data.newTransaction();
            switch (kind) {
                case 0 -> transaction.delete(CONFIG, path);
                case 1 -> transaction.merge(CONFIG, path, Map.of("leaf", mark + Probes.x(400_000)));
                case 2 -> transaction.merge(CONFIG, path, leaves(mark + "-", 10_000));
                default -> transaction.put(CONFIG, path, leaves(mark + "-", 20_000));
            }
            if (kind != 0) {
                transaction.put(CONFIG, path.child("mark"), "m" + mark);
            }
            Throwable refusal = catchThrowable(() -> join(transaction.commit()));
            if (refusal != null) {
                assertThat(refusal).rootCause().hasMessageContaining("Nothing was committed");
                refusals++;
                return;
            }
            committed.compute(name, (unused, before) -> kind == 0 ? null : "m" + mark);
        }
    }

    private void drainTopic() {
        TopicService topics = cluster.topics(1);
        while (join(topics.meta("alarms")).visible() > 0) {
            List<Entry> entries = join(topics.list("alarms", 1000));
            for (Entry entry : entries) {
                Matcher number =
                        Pattern.compile("\"n\":(\\d+)").matcher(entry.message().body());
                assertThat(number.find()).isTrue();
                stored.set(Integer.parseInt(number.group(1)));
            }
            join(topics.trim(
                    "alarms",
                    entries.get(0).marker(),
                    entries.get(entries.size() - 1).marker()));
        }
    }

    private synchronized void hear(JsonNotification event) {
        heard.set(((Number) event.payload().get("n")).intValue());
    }

    private synchronized void confirm(Receipt receipt, int number, String type, int node) {
        confirmed.set(number, receipt.delivered());
        confirmedForTopic.set(number, receipt.delivered() && type.equals("alarm") && node == 0);
    }

    /** What this test's own record of the events takes, which grows with the run. */
    private synchronized long ledgerBytes() {
        return Stream.of(heard, confirmed, stored, confirmedForTopic)
                .mapToLong(bits -> bits.size() / Byte.SIZE)
                .sum();
    }

    private synchronized int[] lacking(BitSet owed, BitSet had) {
        return owed.stream().filter(number -> !had.get(number)).toArray();
    }

    private static void mirror(DataChangeEvent event, Map<String, Object> mirror) {
        if (event.isInitial()) {
            mirror.clear();
        }
        for (int number = 0; number < 6; number++) {
            DataPath path = DataPath.of("data", "o" + number);
            Object now = event.created().containsKey(path)
                    ? event.created().get(path)
                    : event.updated().get(path);
            if (now != null) {
                mirror.put(path.name(), ((Map<?, ?>) now).get("mark"));
            } else if (event.removed().contains(path)) {
                mirror.remove(path.name());
            }
        }
    }

    private Map<?, ?> tree() {
        return (Map<?, ?>) join(data.read(CONFIG, DataPath.of("data"))).orElse(Map.of());
    }

    private static Map<Object, Object> marksOf(Map<?, ?> objects) {
        return objects.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, each -> ((Map<?, ?>) each.getValue()).get("mark")));
    }

    private MemoryView memory(int node) {
        return cluster.host(node).broker().view().memory();
    }

    private static Map<String, Object> leaves(String prefix, int count) {
        return IntStream.range(0, count).boxed().collect(Collectors.toMap(i -> prefix + i, i -> i));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static void pass(CountDownLatch open) {
        try {
            open.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}

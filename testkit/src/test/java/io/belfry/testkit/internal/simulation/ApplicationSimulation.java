package io.belfry.testkit.internal.simulation;

import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Guarantee;
import io.belfry.api.Handover;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.Receipt;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataException;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataSnapshot;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import io.belfry.testkit.TestCluster;
import io.belfry.testkit.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Runs an application that has no plumbing of its own through the faults of a {@link TestCluster}. Its asynchronous listener adds each
 * event to a record in the tree and pushes a ticket, which its consumer takes. Stages end late, out of order and in failure.
 */
public final class ApplicationSimulation {
    private static final int STEPS = 150;
    private static final int KEYS = 6;
    private static final int CONCURRENCY = 3;
    private static final String TOPIC = "tickets";
    private static final DataPath SEEN = DataPath.of("seen");
    private static final DataPath COUNT = DataPath.of("count");
    private static final MessageProperties CONFIRMED =
            MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();

    /** Each start of a member is another source, and numbers rise. */
    record Job(String key, int source, int number) implements Notification {}

    record Seen(Set<Integer> numbers) {}

    record Ticket(int number) {}

    /** One run of the application on a member. */
    private final class Instance {
        final int source = ++sources;
        final TestNode node;
        final DataBroker data;
        final TopicService topics;
        final Set<String> openKeys = ConcurrentHashMap.newKeySet();
        final Map<List<Object>, Integer> latest = new HashMap<>();

        Instance(TestNode node) {
            this.node = node;
            data = node.data();
            topics = node.topics();
            var unused = topics.declare(TOPIC, Map.of(TopicAttributes.VISIBILITY_TIMEOUT, "5"));
            topics.consume(TOPIC, Ticket.class)
                    .concurrency(CONCURRENCY)
                    .toAsync(ticket -> delay().thenRun(() -> ticketed.add(ticket.number())));
            node.broker()
                    .subscribe(Job.class)
                    .group("app")
                    .selector(Selectors.byKey("/key"))
                    .concurrency(CONCURRENCY)
                    .onHandover(this::onHandover)
                    .toAsync(this::handle);
        }

        void onHandover(Handover handover) {
            expect(openKeys.stream().noneMatch(handover::loses), node.name() + " lost a key with an open stage");
            latest.keySet().removeIf(keyAndSource -> handover.loses(keyAndSource.get(0)));
        }

        CompletionStage<?> handle(Job job) {
            expect(openKeys.add(job.key()), node.name() + " had two stages of one key open, at " + job);
            expect(openKeys.size() <= CONCURRENCY, node.name() + " had too many stages open");
            Integer before = latest.put(List.of(job.key(), job.source()), job.number());
            if (!partitions) {
                expect(
                        before == null || before <= job.number(),
                        node.name() + " got " + job + " after number " + before);
                expect(
                        running.values().stream()
                                        .filter(each -> each.openKeys.contains(job.key()))
                                        .count()
                                <= 1,
                        "two members handled the key of " + job);
            }
            return delay().thenCompose(waited ->
                            data.update(OPERATIONAL, SEEN.child(job.key()), Seen.class, seen -> with(seen, job)))
                    .thenCompose(stored -> topics.push(TOPIC, new Ticket(job.number())))
                    .whenComplete((id, failure) -> openKeys.remove(job.key()));
        }
    }

    private final TestCluster cluster;
    private final Random random;
    private final boolean partitions;
    private final Map<String, Instance> running = new TreeMap<>();
    private final List<CompletableFuture<Void>> delays = new ArrayList<>();
    private final Map<Integer, CompletableFuture<Receipt>> receipts = new TreeMap<>();
    private final List<CompletableFuture<Optional<Integer>>> increments = new ArrayList<>();
    private final Set<Integer> ticketed = new HashSet<>();
    private final List<String> faults = new ArrayList<>();
    private final Map<String, Long> counts = new TreeMap<>();

    private int sources;
    private boolean calm;

    private ApplicationSimulation(TestCluster cluster, long seed) {
        this.cluster = cluster;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.partitions = seed % 2 == 0;
    }

    /** Runs one seed, and returns how often each thing happened. Throws an {@link AssertionError} if a promise was broken. */
    public static Map<String, Long> run(long seed) {
        try (TestCluster cluster = TestCluster.simulated(3, seed, Map.of("commit.deadline.millis", 5000))) {
            return new ApplicationSimulation(cluster, seed).play();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "Seed " + seed + " of applications failed; replay it with bin/simulate --seed " + seed + "\n"
                            + e.getMessage(),
                    e);
        }
    }

    private Map<String, Long> play() {
        cluster.install(node -> running.put(node.name(), new Instance(node)));
        for (int step = 0; step < STEPS; step++) {
            if (random.nextInt(25) == 0) {
                fault(cluster.node(1 + random.nextInt(3)));
            }
            work(List.copyOf(running.values()).get(random.nextInt(running.size())));
            for (int i = random.nextInt(5); i > 0 && !delays.isEmpty(); i--) {
                endDelay();
            }
            cluster.pass(Duration.ofMillis(random.nextInt(random.nextInt(15) == 0 ? 1000 : 20)));
        }
        heal();
        check();
        return counts;
    }

    private void work(Instance instance) {
        if (random.nextInt(4) == 0) {
            increments.add(instance.data
                    .update(OPERATIONAL, COUNT, Integer.class, now -> Optional.of(now.orElse(0) + 1))
                    .toCompletableFuture());
        } else {
            Job job = new Job("key-" + random.nextInt(KEYS), instance.source, receipts.size());
            receipts.put(
                    job.number(), instance.node.broker().offer(job, CONFIRMED).toCompletableFuture());
        }
    }

    private void fault(TestNode node) {
        if (!running.containsKey(node.name())) {
            node.start();
        } else if (partitions && random.nextBoolean()) {
            count("partitions");
            cluster.heal();
            cluster.partition(Integer.parseInt(node.name().substring("node-".length())));
        } else if (running.size() > 1) {
            count("crashes");
            running.remove(node.name());
            node.crash();
        }
    }

    private void heal() {
        calm = true;
        cluster.heal();
        IntStream.rangeClosed(1, 3)
                .mapToObj(cluster::node)
                .filter(node -> !running.containsKey(node.name()))
                .toList()
                .forEach(TestNode::start);
        while (!delays.isEmpty()) {
            endDelay();
        }
        cluster.settle();
        cluster.await("the topic to be empty", () -> {
            cluster.pass(Duration.ofSeconds(1));
            TopicView topic = cluster.await(cluster.node(1).topics().meta(TOPIC));
            return topic.visible() + topic.leased() == 0;
        });
    }

    private void check() {
        DataSnapshot trees = cluster.await(cluster.node(1).data().snapshot());
        Set<Integer> stored = new HashSet<>();
        trees.children(OPERATIONAL, SEEN, Seen.class).values().forEach(seen -> stored.addAll(seen.numbers()));
        receipts.forEach((number, receipt) -> {
            if (succeeded(receipt) && receipt.join().delivered()) {
                count("confirmed");
                expect(stored.contains(number), "event " + number + " was confirmed and is not in the tree");
                expect(ticketed.contains(number), "the ticket of event " + number + " was deleted unhandled");
            }
        });
        List<Integer> results = increments.stream()
                .filter(ApplicationSimulation::succeeded)
                .map(each -> each.join().orElseThrow())
                .toList();
        long refused = increments.stream()
                .filter(ApplicationSimulation::changedNothing)
                .count();
        counts.put("increments", (long) results.size());
        assertThat(faults).isEmpty();
        assertThat(results).doesNotHaveDuplicates();
        assertThat((long) trees.read(OPERATIONAL, COUNT, Integer.class).orElse(0))
                .isBetween((long) results.size(), increments.size() - refused);
    }

    private CompletionStage<Void> delay() {
        CompletableFuture<Void> delay = new CompletableFuture<>();
        if (calm || random.nextBoolean()) {
            delay.complete(null);
        } else {
            delays.add(delay);
        }
        return delay;
    }

    private void endDelay() {
        CompletableFuture<Void> delay = delays.remove(random.nextInt(delays.size()));
        if (!calm && random.nextInt(5) == 0) {
            count("failed stages");
            delay.completeExceptionally(new IllegalStateException("as planned"));
        } else {
            delay.complete(null);
        }
    }

    private void expect(boolean holds, String otherwise) {
        if (!holds) {
            faults.add(otherwise);
        }
    }

    private void count(String what) {
        counts.merge(what, 1L, Long::sum);
    }

    private static Optional<Seen> with(Optional<Seen> seen, Job job) {
        Set<Integer> numbers = new TreeSet<>(seen.map(Seen::numbers).orElse(Set.of()));
        numbers.add(job.number());
        return Optional.of(new Seen(numbers));
    }

    private static boolean succeeded(CompletableFuture<?> call) {
        return call.isDone() && !call.isCompletedExceptionally();
    }

    private static boolean changedNothing(CompletableFuture<?> call) {
        return call.handle((value, failure) ->
                        failure instanceof DataException refusal && refusal.reason() != DataException.Reason.UNKNOWN)
                .getNow(false);
    }
}

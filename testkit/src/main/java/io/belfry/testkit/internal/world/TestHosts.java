package io.belfry.testkit.internal.world;

import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Counter;
import io.belfry.runtime.internal.Platform;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The members of a test cluster with their world and network, and the waits for it to come to rest. */
public final class TestHosts implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    /** Longer than a tick, in which drops are reported to the subscriptions that they were meant for. */
    private static final Duration STILL = Duration.ofMillis(250);

    /** Work beside the brokers', which {@link #settle} waits for too. */
    public interface Activity {
        boolean isIdle();

        /** A number that changes with each step. */
        long progress();
    }

    private final World world;
    private final Network network;
    private final List<TestHost> hosts = new ArrayList<>();

    private @Nullable Activity storage;

    /** Starts {@code node-1} to {@code node-N}, without waiting for them to meet. */
    public TestHosts(World world, int size, Map<String, ?> settings) {
        if (size < 1) {
            throw new IllegalArgumentException("A cluster has at least one member.");
        }
        this.world = world;
        this.network = new Network(world);
        Map<String, Object> all = new HashMap<>(settings);
        all.put(
                "members",
                IntStream.rangeClosed(1, size)
                        .mapToObj(number -> "node-" + number + "=127.0.0.1:" + number)
                        .toList());
        for (int number = 1; number <= size; number++) {
            hosts.add(new TestHost("node-" + number, world, network, all));
        }
        hosts.forEach(TestHost::start);
    }

    public Network network() {
        return network;
    }

    public void watch(Activity ofStorage) {
        storage = ofStorage;
    }

    public List<TestHost> all() {
        return Collections.unmodifiableList(hosts);
    }

    public List<TestHost> running() {
        return hosts.stream().filter(TestHost::isRunning).toList();
    }

    public void pass(Duration time) {
        Platform platform = world.platform();
        long end = platform.nanoTime() + time.toNanos();
        for (long left; (left = end - platform.nanoTime()) > 0; ) {
            platform.park(left);
        }
    }

    public void await(Supplier<String> what, BooleanSupplier condition) {
        Platform platform = world.platform();
        long end = platform.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (end - platform.nanoTime() < 0) {
                throw new AssertionError("Waited " + PATIENCE.toSeconds() + " s for " + what.get());
            }
            pass(Duration.ofNanos(POLL_NANOS));
        }
    }

    /** Waits for a stage, and returns its value. */
    public <T> T await(String what, CompletionStage<T> stage) {
        CompletableFuture<T> future = stage.toCompletableFuture();
        await(() -> what, future::isDone);
        return future.join();
    }

    /** Waits until each member sees exactly those that the network connects it with. */
    public void awaitMembership() {
        await(() -> "the members to see each other", () -> running().stream().allMatch(this::seesItsNeighbours));
    }

    /** Waits until no event is queued or on its way, no handover is under way, and no count has moved for a while. */
    public void settle() {
        awaitMembership();
        await(() -> "the cluster to come to rest: " + eventCounts(), () -> {
            List<Map<Counter, Long>> before = eventCounts();
            if (!before.stream().allMatch(this::isIdle)
                    || !network.isQuiet()
                    || running().stream().anyMatch(TestHosts::isHandingOver)
                    || (storage != null && !storage.isIdle())) {
                return false;
            }
            long steps = storageProgress();
            pass(STILL);
            return before.equals(eventCounts()) && steps == storageProgress();
        });
    }

    @Override
    public void close() {
        running().forEach(TestHost::crash);
        world.close();
    }

    private long storageProgress() {
        return storage == null ? 0 : storage.progress();
    }

    private static boolean isHandingOver(TestHost host) {
        return host.broker().view().owners().stream()
                .anyMatch(group ->
                        group.waitingFor().isPresent() && !group.owners().isEmpty());
    }

    private boolean seesItsNeighbours(TestHost host) {
        BrokerView view = host.broker().view();
        return view.provider().isPresent()
                && view.members().stream()
                        .allMatch(member -> member.isLocal()
                                || member.isReachable() == network.connects(host.name(), member.name()));
    }

    /** Whether a member holds no events. Unconfirmed ones are ignored while any member is unreachable, since they may be waiting for it. */
    private boolean isIdle(Map<Counter, Long> counts) {
        boolean whole = hosts.stream()
                .allMatch(one -> hosts.stream().allMatch(other -> network.connects(one.name(), other.name())));
        return counts.getOrDefault(Counter.PENDING_BYTES, 0L) == 0
                // Storage keeps old trees at rest, for the listeners that are not active.
                && (storage != null || counts.getOrDefault(Counter.MEMORY_BYTES, 0L) == 0)
                && counts.getOrDefault(Counter.QUEUED, 0L) == 0
                && (!whole || counts.getOrDefault(Counter.UNCONFIRMED, 0L) == 0);
    }

    private List<Map<Counter, Long>> eventCounts() {
        List<Map<Counter, Long>> all = new ArrayList<>();
        for (TestHost host : running()) {
            Map<Counter, Long> counts = new EnumMap<>(host.broker().view().counters());
            counts.entrySet()
                    .removeIf(count -> count.getValue() == 0
                            || (storage != null && count.getKey() == Counter.MEMORY_BYTES)
                            || count.getKey().word().startsWith("frames."));
            all.add(counts);
        }
        return all;
    }
}

package io.belfry.testkit;

import io.belfry.api.ListenerRegistration;
import io.belfry.api.Registration;
import io.belfry.api.ValueType;
import io.belfry.model.internal.Values;
import io.belfry.testkit.internal.world.NetworkConditions;
import io.belfry.testkit.internal.world.RealWorld;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;
import io.belfry.testkit.internal.world.VirtualWorld;
import io.belfry.testkit.internal.world.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Real brokers in this JVM, joined by an in-process network that can fail. No port is opened. Events between members
 * are encoded and decoded as in production. The cluster is for the test's own thread; the brokers are as thread-safe
 * as ever, unless it is {@link #simulated}.
 *
 * <pre>{@code
 * try (TestCluster cluster = TestCluster.of(2)) {
 *     cluster.await(cluster.node(2).broker().subscribe(LinkDown.class).selector(Selectors.all()).to(heard::add).spread());
 *     cluster.node(1).broker().publish(new LinkDown("openflow:7", 3));
 *     cluster.settle();
 * }
 * }</pre>
 *
 * <p>The members get trees, topics and buckets when the test first asks for any. They are the code that ships, on a log that keeps Raft's
 * promises, so what a majority has confirmed outlives crashes and partitions.
 *
 * <p>Every wait fails with an {@link AssertionError} after 90 seconds of the cluster's time.
 */
public final class TestCluster implements AutoCloseable {
    private final World world;
    private final TestHosts hosts;
    private final Map<String, Object> storageSettings = new HashMap<>();
    private final List<Consumer<TestNode>> applications = new ArrayList<>();
    private final List<Registration> valueTypes = new ArrayList<>();

    private volatile @Nullable TestStorage storage;

    private TestCluster(World world, int size, Map<String, ?> settings) {
        this.world = world;
        Map<String, Object> ofBroker = new HashMap<>();
        settings.forEach(
                (key, value) -> (TestStorage.SETTINGS.contains(key) ? storageSettings : ofBroker).put(key, value));
        hosts = new TestHosts(world, size, ofBroker);
        hosts.awaitMembership();
        hosts.await(
                () -> "each member to learn who listens",
                () -> hosts.all().stream()
                        .allMatch(host -> host.broker().view().uncertainty().isEmpty()));
    }

    /** Starts {@code node-1} to {@code node-N} on real threads, and returns once they are one cluster. */
    public static TestCluster of(int size) {
        return of(size, Map.of());
    }

    /** The same with settings: those of {@code io.belfry.cfg}, and the deadline, grace and quota of {@code io.belfry.data.cfg}. */
    public static TestCluster of(int size, Map<String, ?> settings) {
        return new TestCluster(new RealWorld(), size, settings);
    }

    /**
     * Starts a cluster on a virtual clock, where a seed decides the order of everything and half a minute passes in
     * milliseconds. All of it runs on the test's thread, while that waits in one of this class's methods or for a full
     * queue. So a listener must not block, and a stage must be waited for with {@link #await(CompletionStage)}.
     */
    public static TestCluster simulated(int size, long seed, Map<String, ?> settings) {
        return new TestCluster(new VirtualWorld(seed), size, settings);
    }

    /** A member, counting from one. */
    public TestNode node(int number) {
        return new TestNode(this, hosts.all().get(number - 1));
    }

    /**
     * Starts an application on each running member, and on each that starts later, as its bundle would. Returns once the reachable
     * members know its subscriptions.
     */
    public void install(Consumer<TestNode> application) {
        applications.add(application);
        hosts.running().forEach(host -> application.accept(new TestNode(this, host)));
        hosts.running().forEach(this::awaitSpread);
    }

    /** Registers a value type until the cluster closes. Like a class, it serves the whole JVM. */
    public void addValueType(ValueType<?> valueType) {
        Values.checkValueType(valueType.type());
        valueTypes.add(Values.addValueTypes(type -> type.equals(valueType.type()) ? valueType : null));
    }

    /** Starts storage unless it runs, and waits for a member to lead the shard. A test of {@code exclusive} calls this first. */
    public TestNode leader() {
        TestStorage started = storage();
        List<TestHost> found = new ArrayList<>();
        await("a leader", () -> {
            started.leader()
                    .ifPresent(name -> hosts.all().stream()
                            .filter(host -> host.name().equals(name))
                            .forEach(found::add));
            return !found.isEmpty();
        });
        return new TestNode(this, found.get(0));
    }

    /** Cuts the members with these numbers off from the others, and returns once both sides have noticed. */
    public void partition(int... side) {
        Set<TestHost> apart =
                IntStream.of(side).mapToObj(n -> hosts.all().get(n - 1)).collect(Collectors.toSet());
        for (TestHost one : hosts.all()) {
            for (TestHost other : hosts.all()) {
                if (apart.contains(one) != apart.contains(other)) {
                    hosts.network().cut(one.name(), other.name());
                }
            }
        }
        hosts.awaitMembership();
    }

    /** From now on the network loses this share of all frames, from 0 to 1, and no member is taken for unreachable. */
    public void loseFrames(double share) {
        hosts.network().setConditions(new NetworkConditions(share, 0, 0, Duration.ZERO, Duration.ZERO));
    }

    /** Ends every partition, freeze and loss, and returns once the members see each other again. */
    public void heal() {
        hosts.network().setConditions(NetworkConditions.FAIR);
        hosts.network().heal();
        hosts.awaitMembership();
    }

    /** Waits until every event has been delivered or dropped, every at-least-once receipt is settled, every handover has ended, and
     * no consumer has an entry in hand. An entry that waits to be tried again is not waited for. */
    public void settle() {
        hosts.settle();
    }

    /** Waits until a condition holds. */
    public void await(String what, BooleanSupplier condition) {
        hosts.await(() -> what, condition);
    }

    /**
     * Waits for a stage, and returns its value.
     *
     * @throws java.util.concurrent.CompletionException if it failed
     */
    public <T> T await(CompletionStage<T> stage) {
        return hosts.await("a stage to complete", stage);
    }

    /** Lets time pass. This is for a simulated cluster; a real one should wait for a condition. */
    public void pass(Duration time) {
        hosts.pass(time);
    }

    /** Stops every member at once. */
    @Override
    public void close() {
        hosts.running().forEach(this::crash);
        hosts.close();
        valueTypes.forEach(Registration::close);
        if (storage != null) {
            storage.deleteFiles();
        }
    }

    TestHosts hosts() {
        return hosts;
    }

    /** At its first use it waits for a leader, if there can be one. */
    synchronized TestStorage storage() {
        if (storage == null) {
            TestStorage started = new TestStorage(world, hosts, storageSettings);
            storage = started;
            hosts.watch(started);
            hosts.running().forEach(started::start);
            await("storage to start", started::isCaughtUp);
        }
        return storage;
    }

    void start(TestHost host) {
        host.start();
        if (storage != null) {
            storage.start(host);
        }
        hosts.awaitMembership();
        if (!applications.isEmpty()) {
            applications.forEach(application -> application.accept(new TestNode(this, host)));
            awaitSpread(host);
        }
    }

    void stop(TestHost host) {
        if (storage == null) {
            host.stop();
        } else {
            storage.stop(host);
        }
    }

    void crash(TestHost host) {
        if (storage == null) {
            host.crash();
        } else {
            storage.crash(host);
        }
    }

    /** A member's subscriptions spread in order, so a last one stands for all. */
    private void awaitSpread(TestHost host) {
        ListenerRegistration last =
                host.client().subscribe("belfry.testkit.installed").to(event -> {});
        await(last.spread());
        last.unsubscribe();
    }
}

package io.belfry.tree;

import static io.belfry.tree.Samples.CONFIG;
import static io.belfry.tree.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.belfry.api.Selector;
import io.belfry.api.admin.ShardView;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataException;
import io.belfry.api.data.PathPattern;
import io.belfry.api.data.ShardAdmin;
import io.belfry.testkit.internal.world.Host;
import io.belfry.testkit.internal.world.Hosts;
import io.belfry.testkit.internal.world.RealWorld;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** Real data brokers in this JVM. Their shards talk over loopback, and their brokers over the testkit's network. */
final class Members implements AutoCloseable {
    private final Path base;
    private final Hosts hosts;
    private final Map<String, ?> settings;
    private final Map<Integer, Integer> ports = new TreeMap<>();
    private final Map<Integer, DataBrokerImpl> running = new TreeMap<>();

    /** Lists so many members on each, and starts no data broker. */
    Members(Path base, int size, Map<String, ?> settings) {
        this.base = base;
        this.settings = settings;
        hosts = new Hosts(new RealWorld(), size, Map.of("listener.attempts", 2));
        IntStream.rangeClosed(1, size).forEach(number -> ports.put(number, freePort()));
        ports.keySet().forEach(number -> list(number, ports.keySet()));
    }

    static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
    }

    static <T> T join(CompletionStage<T> stage) {
        return stage.toCompletableFuture().orTimeout(60, TimeUnit.SECONDS).join();
    }

    static DataException failureOf(CompletionStage<?> stage) {
        return (DataException) catchThrowable(() -> join(stage)).getCause();
    }

    /** Sets one member's list of members. */
    void list(int number, Collection<Integer> listed) {
        host(number)
                .set(
                        "members",
                        listed.stream()
                                .map(each -> "node-" + each + "=127.0.0.1:" + (ports.get(each) - 2))
                                .collect(Collectors.joining(",")));
    }

    int port(int number) {
        return ports.get(number);
    }

    Host host(int number) {
        return hosts.all().get(number - 1);
    }

    Members start(int... numbers) {
        for (int number : numbers) {
            running.put(
                    number,
                    DataBrokerImpl.start(
                            host(number).broker().router(),
                            DataSettings.parse(settings, base.resolve("node-" + number))));
        }
        return this;
    }

    /** Starts every member, and returns once each is ready. */
    Members up() {
        ports.keySet().forEach(this::start);
        return ready();
    }

    Members ready() {
        hosts.awaitMembership();
        eventually()
                .untilAsserted(
                        () -> assertThat(running.keySet()).map(this::view).allMatch(ShardView::isReady));
        return this;
    }

    void stop(int... numbers) {
        IntStream.of(numbers).forEach(number -> running.remove(number).close());
    }

    Path folder(int number) {
        return base.resolve("node-" + number).resolve("belfry-data/default");
    }

    /** The files of a member's replica whose names match, in order. */
    List<Path> files(int number, String pattern) throws IOException {
        try (Stream<Path> all = Files.walk(folder(number))) {
            return all.filter(file -> file.getFileName().toString().matches(pattern))
                    .sorted()
                    .toList();
        }
    }

    void moveAway(int number) throws IOException {
        Files.move(folder(number), base.resolve("moved-" + UUID.randomUUID()));
    }

    DataBroker data(int number) {
        return running.get(number).client("test");
    }

    ShardAdmin admin(int number) {
        return running.get(number);
    }

    int keptGroups(int number) {
        return running.get(number).machine().backlogs().groups().size();
    }

    ShardView view(int number) {
        return admin(number).shards().get(0);
    }

    int leader() {
        return eventually()
                .until(
                        () -> running.keySet().stream()
                                .filter(number -> view(number).leader().equals(Optional.of("node-" + number)))
                                .findAny(),
                        Optional::isPresent)
                .get();
    }

    List<Integer> followers() {
        int leader = leader();
        return running.keySet().stream().filter(number -> number != leader).toList();
    }

    long put(int number, String pointer, Object value) {
        return join(data(number)
                        .newTransaction()
                        .put(CONFIG, path(pointer), value)
                        .commit())
                .revision();
    }

    Object get(int number, String pointer) {
        return join(data(number).read(CONFIG, path(pointer))).orElse(null);
    }

    /** Registers a listener, and returns its events once it is in force. */
    List<DataChangeEvent> watch(int number, String pattern, Selector selector) {
        List<DataChangeEvent> heard = new CopyOnWriteArrayList<>();
        join(data(number)
                .watch(CONFIG, PathPattern.parse(pattern))
                .group("g")
                .selector(selector)
                .to(heard::add)
                .spread());
        return heard;
    }

    void awaitProblem(int number, String... fragments) {
        eventually()
                .untilAsserted(() ->
                        assertThat(String.join(" ", view(number).problems())).contains(fragments));
    }

    @Override
    public void close() {
        running.values().parallelStream().forEach(DataBrokerImpl::close);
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

package io.belfry.testkit.storage;

import io.belfry.api.admin.ShardView;
import io.belfry.api.data.DataBroker;
import io.belfry.node.DataSettings;
import io.belfry.node.StorageNode;
import io.belfry.testkit.internal.contract.LoopbackMember;
import io.belfry.testkit.internal.world.RealWorld;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Real replicas of the shard in this JVM, numbered from 1. They talk over loopback, and their brokers over the testkit's
 * network.
 *
 * @param <S> the subclass
 */
public abstract class Replicas<S extends Replicas<S>> implements AutoCloseable {
    private static final int PORT_OFFSET = 2;

    private final Path base;
    private final TestHosts hosts;
    private final List<LoopbackMember> seats;
    private final Map<Integer, StorageNode> running = new ConcurrentSkipListMap<>();

    /** Starts the brokers, each of which lists all members, and no replica. */
    protected Replicas(Path base, int size, Map<String, ?> brokerSettings) {
        this.base = base;
        hosts = new TestHosts(new RealWorld(), size, brokerSettings);
        seats = hosts.all().stream()
                .map(host -> LoopbackMember.vacant(host.name()))
                .toList();
        for (TestHost host : hosts.all()) {
            host.set("members", setting(seats));
        }
    }

    /** The settings of a member's storage as it starts. */
    protected abstract Map<String, ?> settings();

    protected abstract S self();

    /** Sets one member's list of members. */
    public final void list(int number, Collection<Integer> listed) {
        host(number)
                .set(
                        "members",
                        setting(listed.stream().map(each -> seats.get(each - 1)).toList()));
    }

    public final S start(int... numbers) {
        for (int number : numbers) {
            running.put(
                    number,
                    StorageNode.start(host(number).broker().services(), DataSettings.parse(settings(), home(number))));
        }
        return self();
    }

    /** Starts every member, and returns once each is ready. */
    public final S up() {
        return start(IntStream.rangeClosed(1, seats.size()).toArray()).ready();
    }

    public final S ready() {
        hosts.awaitMembership();
        hosts.await(
                () -> "every replica to be ready: "
                        + running.keySet().stream().map(this::shard).toList(),
                () -> running.keySet().stream().map(this::shard).allMatch(ShardView::isReady));
        return self();
    }

    /** Their brokers go on. */
    public final void stop(int... numbers) {
        for (int number : numbers) {
            StorageNode replica = replica(number);
            running.remove(number);
            replica.close();
        }
    }

    public final StorageNode replica(int number) {
        StorageNode replica = running.get(number);
        if (replica == null) {
            throw new NoSuchElementException("node-" + number + " runs no replica.");
        }
        return replica;
    }

    public final DataBroker data(int number) {
        return replica(number).data("test");
    }

    public final ShardView shard(int number) {
        return replica(number).shards().get(0);
    }

    public final TestHost host(int number) {
        return hosts.all().get(number - 1);
    }

    /** The replica's own. */
    public final int port(int number) {
        return seats.get(number - 1).port() + PORT_OFFSET;
    }

    public final Path folder(int number) {
        return home(number).resolve("belfry-data/default");
    }

    /** The files of a member's replica whose names match, in order. Those that it deletes meanwhile are passed over. */
    public final List<Path> files(int number, String pattern) throws IOException {
        List<Path> found = new ArrayList<>();
        Files.walkFileTree(folder(number), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (String.valueOf(file.getFileName()).matches(pattern)) {
                    found.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                if (failure instanceof NoSuchFileException && !file.equals(folder(number))) {
                    return FileVisitResult.CONTINUE;
                }
                throw failure;
            }
        });
        return found.stream().sorted().toList();
    }

    /** Waits for a member that takes itself for the leader. */
    public final int leader() {
        AtomicInteger found = new AtomicInteger();
        hosts.await(() -> "a leader", () -> {
            running.keySet().stream().filter(this::leads).findAny().ifPresent(found::set);
            return found.get() > 0;
        });
        return found.get();
    }

    public final List<Integer> followers() {
        int leader = leader();
        return running.keySet().stream().filter(number -> number != leader).toList();
    }

    @Override
    public final void close() {
        running.values().parallelStream().forEach(StorageNode::close);
        hosts.close();
    }

    private static List<String> setting(List<LoopbackMember> listed) {
        return listed.stream().map(LoopbackMember::entry).toList();
    }

    private boolean leads(int number) {
        return shard(number).leader().equals(Optional.of(host(number).name()));
    }

    private Path home(int number) {
        return base.resolve(host(number).name());
    }
}

package io.belfry.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.belfry.api.data.DataException;
import io.belfry.log.internal.LogHost;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.log.internal.raft.RaftHost;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.MemoryBudget;
import io.belfry.spi.MemberAddress;
import io.belfry.testkit.internal.contract.LoopbackMember;
import io.belfry.testkit.internal.contract.LoopbackPlan;
import io.belfry.testkit.internal.log.SimulatedShards;
import io.belfry.testkit.internal.world.RealWorld;
import io.belfry.testkit.internal.world.TestHosts;
import io.belfry.testkit.internal.world.VirtualWorld;
import io.belfry.testkit.internal.world.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Three members with a log host each, on Raft or simulated. They run the shards that a test opens. */
final class LogMembers implements AutoCloseable {
    static final Duration LONG = Duration.ofSeconds(60);

    /** One member's part in a shard. */
    record Replica(int member, ReplicatedLog log, WordsMachine machine, AtomicInteger leadershipChanges) {
        CompletableFuture<byte[]> propose(String word) {
            return log.propose(word.getBytes(UTF_8), LONG);
        }
    }

    private final Path base;
    private final TestHosts hosts;
    private final List<LogHost> logHosts;
    private final List<MemberAddress> seats;
    private final List<Replica> open = new ArrayList<>();
    private final Set<String> founded = new HashSet<>();

    LogMembers(Path base, boolean simulated) {
        World world = simulated ? new VirtualWorld(1) : new RealWorld();
        this.base = base;
        hosts = new TestHosts(world, 3, Map.of());
        seats = hosts.all().stream()
                .<MemberAddress>map(host -> LoopbackMember.vacant(host.name()))
                .toList();
        SimulatedShards shards = simulated ? new SimulatedShards(world, hosts) : null;
        logHosts = hosts.all().stream()
                .map(host -> simulated ? shards.hostOn(host) : new RaftHost())
                .toList();
    }

    /** Returns once each member's replica is ready. */
    List<Replica> openAll(String shard) {
        List<Replica> replicas =
                IntStream.range(0, 3).mapToObj(member -> open(member, shard)).toList();
        await(
                "every replica to be ready",
                () -> replicas.stream().allMatch(each -> each.log().isReady()));
        founded.add(shard);
        return replicas;
    }

    Replica open(int member, String shard) {
        return open(member, shard, new WordsMachine());
    }

    int port(int member) {
        return seats.get(member).port() + LogSettings.PORT_OFFSET;
    }

    Replica open(int member, String shard, WordsMachine machine) {
        MemberAddress seat = seats.get(member);
        Path folder = folder(member, shard);
        var settings = new LogSettings(
                shard,
                folder,
                folder,
                "belfry",
                seat.name(),
                seats,
                Optional.of(new LoopbackPlan("belfry", seat, seats)),
                List.of(),
                16 << 10,
                shard.equals(LogSettings.DEFAULT_SHARD)
                        ? Optional.empty()
                        : Optional.of(new LogSettings.Placement(1, founded.contains(shard))));

        Executor callbacks = hosts.all().get(member).platform().listeners();
        var replica = new Replica(
                member,
                logHosts.get(member).open(settings, machine, callbacks, new MemoryAccount(new MemoryBudget())),
                machine,
                new AtomicInteger());
        replica.log().onLeadershipChange(replica.leadershipChanges()::incrementAndGet);
        replica.log().start();
        open.add(replica);
        return replica;
    }

    Path folder(int member, String shard) {
        return base.resolve(seats.get(member).name()).resolve(shard);
    }

    void stop(Replica replica) {
        open.remove(replica);
        replica.log().close();
    }

    Replica leaderOf(List<Replica> replicas) {
        AtomicReference<Replica> found = new AtomicReference<>();
        await("a leader", () -> {
            replicas.stream().filter(each -> each.log().isLeader()).forEach(found::set);
            return found.get() != null;
        });
        return found.get();
    }

    void await(String what, BooleanSupplier condition) {
        hosts.await(() -> what, condition);
    }

    <T> T await(CompletableFuture<T> stage) {
        await("an answer", stage::isDone);
        return stage.join();
    }

    DataException failureOf(CompletableFuture<?> stage) {
        return (DataException) catchThrowable(() -> await(stage)).getCause();
    }

    @Override
    public void close() {
        List.copyOf(open).forEach(this::stop);
        logHosts.forEach(LogHost::close);
        hosts.close();
    }
}

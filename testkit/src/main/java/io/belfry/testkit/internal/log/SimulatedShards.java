package io.belfry.testkit.internal.log;

import io.belfry.log.internal.CommandQueue;
import io.belfry.log.internal.LogHost;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.log.internal.StateMachine;
import io.belfry.log.proposal.ForwardingQueue;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.Platform;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;
import io.belfry.testkit.internal.world.World;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** A {@link SimulatedGroup} for each shard of a cluster, and the calls between its members. Safe for any thread. */
public final class SimulatedShards {
    private final World world;
    private final TestHosts hosts;
    private final SimulatedConditions conditions;
    private final SimulatedGroup home;
    private final Map<Long, SimulatedGroup> placed = new ConcurrentHashMap<>();

    /** In the order of their founding, which a seed decides; their ids are random. */
    private final List<SimulatedGroup> groups = new CopyOnWriteArrayList<>();

    private final Map<String, Host> serving = new ConcurrentHashMap<>();

    public SimulatedShards(World world, TestHosts hosts) {
        this.world = world;
        this.hosts = hosts;
        this.conditions = new SimulatedConditions(world.random());
        this.home = new SimulatedGroup(
                world,
                hosts.network(),
                conditions,
                hosts.all().stream().map(TestHost::name).toList());
        groups.add(home);
    }

    /** That of the default shard. */
    public SimulatedGroup home() {
        return home;
    }

    /** The default shard's first. */
    public List<SimulatedGroup> groups() {
        return List.copyOf(groups);
    }

    /** That of a placed shard, by its id in the catalogue. */
    public Optional<SimulatedGroup> find(long id) {
        return Optional.ofNullable(placed.get(id));
    }

    public SimulatedConditions conditions() {
        return conditions;
    }

    /** What one run of a member opens its logs on. */
    public LogHost hostOn(TestHost host) {
        return new Host(host.name(), host.platform());
    }

    /** Ends a member's replicas as a crash does, before the services on top of them have closed. */
    public void crash(String member) {
        serving.remove(member);
        groups.forEach(group -> group.crash(member));
    }

    private SimulatedGroup groupOf(LogSettings settings) {
        return settings.placement()
                .map(placement -> placed.computeIfAbsent(placement.id(), id -> {
                    SimulatedGroup founded =
                            new SimulatedGroup(world, hosts.network(), conditions, settings.firstVoters());
                    groups.add(founded);
                    return founded;
                }))
                .orElse(home);
    }

    private final class Host implements LogHost {
        private final String member;
        private final Platform platform;
        private volatile Function<byte[], CompletableFuture<byte[]>> handler = request -> new CompletableFuture<>();

        Host(String member, Platform platform) {
            this.member = member;
            this.platform = platform;
        }

        @Override
        public ReplicatedLog open(
                LogSettings settings, StateMachine machine, Executor callbacks, MemoryAccount memory) {
            SimulatedGroup group = groupOf(settings);
            return new SimulatedLog(group, settings, machine, group.diskOf(settings), platform, callbacks, memory);
        }

        @Override
        public CommandQueue openQueue(
                String shard, CommandQueue.Route route, Executor callbacks, MemoryAccount memory) {
            return new ForwardingQueue(
                    shard,
                    route,
                    platform,
                    callbacks,
                    memory,
                    new UUID(world.random().nextLong(), world.random().nextLong()));
        }

        @Override
        public void serve(Function<byte[], CompletableFuture<byte[]>> answering) {
            handler = answering;
            serving.put(member, this);
        }

        /** A member that is down refuses at once. Across a cut, or with its reply lost, the call runs out. */
        @Override
        public CompletableFuture<byte[]> call(String other, byte[] request, Duration deadline) {
            CompletableFuture<byte[]> answer = new CompletableFuture<>();
            platform.schedule(
                    () -> answer.completeExceptionally(new IOException(other + " did not answer")), deadline.toNanos());
            world.platform()
                    .schedule(
                            () -> {
                                Host target = serving.get(other);
                                if (target == null) {
                                    platform.schedule(
                                            () -> answer.completeExceptionally(
                                                    new IOException(other + " did not answer")),
                                            conditions.delay());
                                } else if (hosts.network().connects(member, other)) {
                                    var unused = CompletableFuture.completedFuture(request)
                                            .thenComposeAsync(target.handler, target.platform.listeners())
                                            .whenComplete((bytes, failure) -> platform.schedule(
                                                    () -> {
                                                        if (target.equals(serving.get(other))
                                                                && hosts.network()
                                                                        .connects(member, other)
                                                                && !conditions.losesReply()) {
                                                            if (failure == null) {
                                                                answer.complete(bytes);
                                                            } else {
                                                                answer.completeExceptionally(failure);
                                                            }
                                                        }
                                                    },
                                                    conditions.delay()));
                                }
                            },
                            conditions.delayOfCall());
            return answer;
        }

        @Override
        public boolean holds(LogSettings settings) {
            return settings.placement()
                    .map(placement -> placed.get(placement.id()))
                    .filter(group -> group.hasDisk(member))
                    .isPresent();
        }

        @Override
        public void discard(LogSettings settings) {
            settings.placement().map(placement -> placed.get(placement.id())).ifPresent(group -> group.discard(member));
        }

        @Override
        public Optional<String> whyDataIsLeftBehind(LogSettings settings) {
            return Optional.empty();
        }

        @Override
        public DiskUsage measure(Path folder) {
            return new DiskUsage(0, 0);
        }

        @Override
        public Platform platform() {
            return platform;
        }

        /** The threads are the member's. */
        @Override
        public void close() {
            serving.remove(member, this);
        }
    }
}

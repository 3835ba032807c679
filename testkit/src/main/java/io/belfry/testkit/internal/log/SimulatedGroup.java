package io.belfry.testkit.internal.log;

import static java.util.Objects.requireNonNull;

import io.belfry.log.internal.LogHost;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.log.internal.StateMachine;
import io.belfry.log.proposal.CommandBatch;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.Platform;
import io.belfry.testkit.internal.world.Network;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;
import io.belfry.testkit.internal.world.World;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What Raft would decide for one shard: who leads, and which entries are committed. It keeps Raft's promises and no more. So
 * calls come late or never, replies are lost, a leader that was replaced goes on believing in itself for a while, and the entries
 * that it had not committed may survive or not. Its tasks run under its lock, which guards its replicas too. A replica's calls take no lock.
 */
public final class SimulatedGroup {
    private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final long LATE_NANOS = TimeUnit.SECONDS.toNanos(8);

    /** What stands for the entry with which a leader begins its term. */
    private static final byte[] NO_OP = {};

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Uncommitted(byte[] entry, Consumer<CommandBatch.Answer> reply) {}

    private final Platform clock;
    private final Random random;
    private final Network network;
    private final List<String> voters;
    private final Map<String, SimulatedLog> running = new TreeMap<>();
    private final Map<String, SimulatedDisk> disks = new ConcurrentHashMap<>();
    private final List<byte[]> committed = new ArrayList<>();
    private final Queue<Uncommitted> uncommitted = new ArrayDeque<>();
    private @Nullable SimulatedLog leader;
    private long term;
    private String straggler = "";
    private Duration lag = Duration.ZERO;
    private volatile double loss;
    private volatile long delayNanos = TimeUnit.MILLISECONDS.toNanos(1);

    public SimulatedGroup(World world, TestHosts hosts) {
        this.clock = world.platform();
        this.random = world.random();
        this.network = hosts.network();
        this.voters = hosts.all().stream().map(TestHost::name).toList();
        round();
    }

    /** What one run of a member opens its log on. */
    public LogHost hostOn(Platform platform) {
        return new LogHost() {
            @Override
            public ReplicatedLog open(
                    LogSettings settings, StateMachine machine, Executor callbacks, MemoryAccount memory) {
                SimulatedDisk disk =
                        disks.computeIfAbsent(settings.memberName(), unused -> new SimulatedDisk(settings.folder()));
                return new SimulatedLog(SimulatedGroup.this, settings, machine, disk, platform, callbacks, memory);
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

            @Override
            public void close() {
                // The threads are the member's.
            }
        };
    }

    /** Sets the share of replies that are lost and of calls that come seconds late, and the longest delay of other messages. */
    public void setConditions(double share, Duration delay) {
        loss = share;
        delayNanos = Math.max(1, delay.toNanos());
    }

    /** Makes one member learn of commits late while its own calls go through, as with a slow disk. Any other keeps up again. */
    public synchronized void setStraggler(String member, Duration by) {
        straggler = member;
        lag = by;
    }

    /** Removes the leader, so that an election follows, as after a long pause of the leader. */
    public synchronized void depose() {
        leader = null;
    }

    /** Has a member's replica start over from its disk, while its process goes on. */
    public synchronized void reload(String member) {
        SimulatedLog log = requireNonNull(running.get(member));
        leave(log);
        log.load();
        join(log);
    }

    /** How many leaders there have been. */
    public synchronized long term() {
        return term;
    }

    /** The member that leads and has a majority, if one does. */
    public synchronized Optional<String> leader() {
        return Optional.ofNullable(leader).filter(this::hasMajority).map(SimulatedLog::member);
    }

    /** Whether each member that has a majority is ready, with all that has been committed. */
    public synchronized boolean isCaughtUp() {
        return running.values().stream()
                .filter(this::hasMajority)
                .allMatch(log -> leader().isPresent() && log.isReady() && log.hasApplied(committed.size() - 1L));
    }

    public synchronized boolean hasMajority(String member) {
        SimulatedLog log = running.get(member);
        return log != null && hasMajority(log);
    }

    /** How many entries have been committed. */
    public synchronized int length() {
        return committed.size();
    }

    /** Ends a member's replica as a crash does, before the services on top of it have closed. */
    public void crash(String member) {
        SimulatedLog log;
        synchronized (this) {
            log = running.get(member);
        }
        requireNonNull(log).close();
    }

    Random random() {
        return random;
    }

    List<String> voters() {
        return voters;
    }

    byte[] entry(long index) {
        return committed.get((int) index);
    }

    void join(SimulatedLog log) {
        running.put(log.member(), log);
    }

    void leave(SimulatedLog log) {
        running.remove(log.member(), log);
        leader = log.equals(leader) ? null : leader;
    }

    CompletableFuture<CommandBatch.Answer> append(SimulatedLog from, byte[] batch) {
        return call(from, (office, reply) -> {
            uncommitted.add(new Uncommitted(office.entryOf(batch), reply));
            later(this::commitOne);
        });
    }

    CompletableFuture<CommandBatch.Answer> readIndex(SimulatedLog from) {
        return call(from, (office, reply) -> {
            if (hasMajority(office)) {
                reply.accept(new CommandBatch.Answer(committed.size() - 1L, List.of()));
            }
        });
    }

    /** Only the true leader gets the call. One that merely believes so never answers, and any other member refuses. */
    private CompletableFuture<CommandBatch.Answer> call(
            SimulatedLog from, BiConsumer<SimulatedLog, Consumer<CommandBatch.Answer>> atLeader) {
        CompletableFuture<CommandBatch.Answer> answer = new CompletableFuture<>();
        String address = from.leader().orElse("");
        Runnable arrival = () -> {
            SimulatedLog target = running.get(address);
            if (target == null || !target.isLeader()) {
                answer.completeExceptionally(new IOException(address + " does not lead"));
            } else if (target.equals(leader) && connects(from, target)) {
                atLeader.accept(
                        target,
                        reply -> later(() -> {
                            if (connects(from, target) && random.nextDouble() >= loss) {
                                answer.complete(reply);
                            }
                        }));
            }
        };
        schedule(arrival, random.nextLong(random.nextDouble() < loss ? LATE_NANOS : delayNanos));
        return answer;
    }

    private void commitOne() {
        SimulatedLog office = leader;
        if (office != null && !uncommitted.isEmpty() && hasMajority(office)) {
            Uncommitted first = uncommitted.remove();
            committed.add(first.entry());
            long index = committed.size() - 1L;
            first.reply().accept(new CommandBatch.Answer(index, office.applyUpTo(index)));
            replicate();
            later(this::commitOne);
        }
    }

    private void replicate() {
        long index = committed.size() - 1L;
        SimulatedLog office = leader;
        for (SimulatedLog follower : running.values()) {
            Runnable arrival = () -> {
                if (office != null
                        && office.equals(leader)
                        && follower.equals(running.get(follower.member()))
                        && connects(office, follower)) {
                    follower.follow(office, index);
                }
            };
            boolean lags = follower.member().equals(straggler) && !follower.equals(office);
            schedule(arrival, random.nextLong(delayNanos) + (lags ? lag.toNanos() : 0));
        }
    }

    private void round() {
        if (leader != null && !hasMajority(leader) && random.nextInt(5) == 0) {
            leader = null;
        }
        List<SimulatedLog> candidates =
                running.values().stream().filter(this::hasMajority).toList();
        if (leader == null && !candidates.isEmpty() && random.nextBoolean()) {
            elect(candidates.get(random.nextInt(candidates.size())));
        }
        commitOne();
        if (leader != null && hasMajority(leader)) {
            replicate();
        }
        running.values().forEach(SimulatedLog::forgetSilentLeader);
        schedule(this::round, ROUND_NANOS);
    }

    private void elect(SimulatedLog winner) {
        uncommitted.stream().limit(random.nextInt(uncommitted.size() + 1)).forEach(kept -> committed.add(kept.entry()));
        uncommitted.clear();
        committed.add(NO_OP);
        term++;
        leader = winner;
        winner.follow(winner, committed.size() - 1L);
    }

    private boolean hasMajority(SimulatedLog log) {
        return 2
                        * running.values().stream()
                                .filter(other -> connects(log, other))
                                .count()
                > voters.size();
    }

    private boolean connects(SimulatedLog one, SimulatedLog other) {
        return one.equals(other) || network.connects(one.member(), other.member());
    }

    private void later(Runnable step) {
        schedule(step, random.nextLong(delayNanos));
    }

    private void schedule(Runnable step, long nanos) {
        clock.schedule(
                () -> {
                    synchronized (this) {
                        step.run();
                    }
                },
                nanos);
    }
}

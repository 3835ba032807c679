package io.belfry.testkit.internal.log;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.DataException;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.internal.StateMachine;
import io.belfry.log.proposal.CommandBatch;
import io.belfry.runtime.internal.Platform;
import io.belfry.testkit.internal.world.Network;
import io.belfry.testkit.internal.world.World;
import java.io.IOException;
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
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Raft would decide for one shard: who leads, and which entries are committed. It keeps Raft's promises and no more. So
 * calls come late or never, replies are lost, a leader that was replaced goes on believing in itself for a while, and the entries
 * that it had not committed may survive or not. Its tasks run under its lock, which guards its replicas too. A replica's calls take no lock.
 */
public final class SimulatedGroup {
    private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** What stands for the entry with which a leader begins its term. */
    private static final byte[] NO_OP = {};

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Uncommitted(byte[] entry, Consumer<CommandBatch.Answer> reply) {}

    private final Platform clock;
    private final Random random;
    private final Network network;
    private final SimulatedConditions conditions;
    private volatile List<String> voters;
    private final Map<String, SimulatedLog> running = new TreeMap<>();
    private final Map<String, SimulatedDisk> disks = new ConcurrentHashMap<>();
    private final List<byte[]> committed = new ArrayList<>();
    private final Queue<Uncommitted> uncommitted = new ArrayDeque<>();
    private @Nullable SimulatedLog leader;
    private final List<String> discardedVoters = new ArrayList<>();
    private long term;
    private String straggler = "";
    private Duration lag = Duration.ZERO;

    SimulatedGroup(World world, Network network, SimulatedConditions conditions, List<String> voters) {
        this.clock = world.platform();
        this.random = world.random();
        this.network = network;
        this.conditions = conditions;
        this.voters = voters;
        schedule(this::round, 0);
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

    /** Has a member's replica, if it runs one, start over from its disk while its process goes on. */
    public synchronized void reload(String member) {
        SimulatedLog log = running.get(member);
        if (log != null) {
            leave(log);
            log.load();
            join(log);
        }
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
                .filter(log -> voters.contains(log.member()) && hasMajority(log))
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
    void crash(String member) {
        SimulatedLog log;
        synchronized (this) {
            log = running.get(member);
        }
        if (log != null) {
            log.close();
        }
    }

    SimulatedDisk diskOf(LogSettings settings) {
        return disks.computeIfAbsent(settings.memberName(), unused -> new SimulatedDisk(settings.folder()));
    }

    boolean hasDisk(String member) {
        return disks.containsKey(member);
    }

    /** The committed entries are kept here, so a voter's lost disk would go unnoticed but for this list. */
    synchronized void discard(String member) {
        if (disks.remove(member) != null && voters.contains(member)) {
            discardedVoters.add(member);
        }
    }

    /** The members that have removed their replica while they voted. */
    public synchronized List<String> discardedVoters() {
        return List.copyOf(discardedVoters);
    }

    /** It takes a leader with a majority before and after, and a new voter that runs. The reply may be lost. */
    CompletableFuture<Void> setVoter(SimulatedLog from, String member, boolean votes) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        schedule(
                () -> {
                    List<String> before = voters;
                    SimulatedLog joining = running.get(member);
                    boolean possible = from.equals(leader)
                            && hasMajority(from)
                            && (!votes || (joining != null && connects(from, joining)));
                    voters = Stream.concat(
                                    before.stream().filter(voter -> !voter.equals(member)),
                                    votes ? Stream.of(member) : Stream.empty())
                            .sorted()
                            .toList();
                    if (!possible || !hasMajority(from)) {
                        voters = before;
                        done.completeExceptionally(
                                new DataException(DataException.Reason.UNAVAILABLE, "The voters cannot change now."));
                    } else if (conditions.losesReply()) {
                        done.completeExceptionally(new DataException(
                                DataException.Reason.UNKNOWN, "The change has not ended, and may yet."));
                    } else {
                        done.complete(null);
                    }
                },
                conditions.delayOfCall() + random.nextLong(ROUND_NANOS));
        return done;
    }

    CompletableFuture<Boolean> transferLeadership(SimulatedLog from, String member) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        later(() -> {
            SimulatedLog heir = running.get(member);
            boolean possible = from.equals(leader)
                    && heir != null
                    && voters.contains(member)
                    && connects(from, heir)
                    && hasMajority(heir);
            if (possible) {
                elect(requireNonNull(heir));
                replicate();
            }
            done.complete(possible);
        });
        return done;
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
                            if (connects(from, target) && !conditions.losesReply()) {
                                answer.complete(reply);
                            }
                        }));
            }
        };
        schedule(arrival, conditions.delayOfCall());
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
                        && voters.contains(follower.member())
                        && connects(office, follower)) {
                    follower.follow(office, index);
                }
            };
            boolean lags = follower.member().equals(straggler) && !follower.equals(office);
            schedule(arrival, conditions.delay() + (lags ? lag.toNanos() : 0));
        }
    }

    private void round() {
        if (leader != null && !hasMajority(leader) && random.nextInt(5) == 0) {
            leader = null;
        }
        List<SimulatedLog> candidates = leader != null
                ? List.of()
                : running.values().stream()
                        .filter(log -> voters.contains(log.member()) && hasMajority(log))
                        .toList();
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
        int reached = 0;
        for (String voter : voters) {
            SimulatedLog other = running.get(voter);
            reached += other != null && connects(log, other) ? 1 : 0;
        }
        return 2 * reached > voters.size();
    }

    private boolean connects(SimulatedLog one, SimulatedLog other) {
        return one.equals(other) || network.connects(one.member(), other.member());
    }

    private void later(Runnable step) {
        schedule(step, conditions.delay());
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

    /** The machines of the replicas that run, by member. Only to be read. */
    public synchronized Map<String, StateMachine> machines() {
        Map<String, StateMachine> machines = new TreeMap<>();
        running.forEach((member, log) -> machines.put(member, log.machine()));
        return machines;
    }
}

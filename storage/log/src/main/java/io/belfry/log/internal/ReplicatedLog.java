package io.belfry.log.internal;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * This member's part in one shard: a log that a majority keeps, and that every replica applies to its {@link StateMachine}.
 * Safe for any thread. Stages fail with a {@link DataException}, whose reason says whether a command may still take effect.
 */
public interface ReplicatedLog extends CommandQueue {
    int MAX_COMMAND_BYTES = 4 << 20;

    /** Starts in the background. */
    void start();

    /** Takes settings that name the same shard and member. */
    void configure(LogSettings settings);

    /** Like {@link #propose}, and completes only once the machine here has applied the command too. */
    CompletableFuture<byte[]> proposeAndApply(byte[] command, Duration deadline);

    /**
     * Like {@link #propose}, for a command that may be applied twice. It has no deadline and never waits, so the caller
     * bounds how many are open. On a {@linkplain #isBlank blank} shard it waits for the first other command.
     */
    CompletableFuture<byte[]> proposeIdempotent(byte[] command);

    /**
     * Like {@link #proposeIdempotent}, for a command that users have asked for, so it founds a blank shard. The command is
     * chosen once there is a leader. It keeps its place in the queue, and later ones wait while {@code choice} gives none.
     */
    CompletableFuture<byte[]> proposeDeclaration(Supplier<Optional<byte[]>> choice);

    /** Takes a batch of a {@link CommandQueue.Route} to the leader, once. After a failure it may be committed or not. */
    CompletableFuture<byte[]> appendBatch(byte[] batch);

    /** The leader that this replica follows, or itself. */
    Optional<String> leader();

    /** Completes once the machine here has applied all that was committed, anywhere, before this call. */
    CompletableFuture<?> readBarrier(Duration deadline);

    /** Calls a listener, which must not block, whenever this member's view of the leader or its readiness has changed. */
    void onLeadershipChange(Runnable listener);

    /** Whether this member is alone, and has never had a command. It may yet join a cluster. */
    boolean isBlank();

    /** Whether this member leads. A blank member counts as the leader, also while it founds its shard. */
    boolean isLeader();

    /** Whether it knows a leader, and has caught up with the shard since its replica was loaded. */
    boolean isReady();

    /** Why the machine's state must not be read now, if so: the replica is stopped or still loading, for example. */
    Optional<String> whyUnreadable();

    /** The shard's status for operators, including the caller's own {@code problems}. */
    ReplicaStatus status(List<String> problems);

    /** The members that vote, as far as this replica knows. */
    List<String> voters();

    /** Gives a member a vote, or takes it. */
    CompletableFuture<Void> setVoter(String member, boolean votes);

    /** As the leader: has another voter lead. The stage says whether it does. */
    CompletableFuture<Boolean> transferLeadership(String member);

    /** Fails what is open, and returns once its files are released. */
    @Override
    void close();
}

package io.belfry.log.internal;

import io.belfry.api.admin.ShardView;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * This member's part in one shard: a log that a majority keeps, and that every replica applies to its {@link StateMachine}.
 * Safe for any thread. Stages fail with a {@link DataException}, whose reason says whether a command may still take effect.
 */
public interface ReplicatedLog extends AutoCloseable {
    int MAX_COMMAND_BYTES = 4 << 20;

    /** Starts in the background. */
    void start();

    /** Takes settings that name the same shard and member. */
    void configure(LogSettings settings);

    /** Has a command applied once, after this member's earlier ones. Waits only while too many are queued. */
    CompletableFuture<byte[]> propose(byte[] command, Duration deadline);

    /**
     * Like {@link #propose}, for a command of which one call may cause thousands. These keep their order among themselves,
     * and all other proposals go first.
     */
    CompletableFuture<byte[]> proposeBulk(byte[] command, Duration deadline);

    /** Like {@link #propose}, and completes only once the machine here has applied the command too. */
    CompletableFuture<byte[]> proposeAndApply(byte[] command, Duration deadline);

    /**
     * Like {@link #propose}, for a command that may be applied twice. It has no deadline and never waits, so the caller
     * bounds how many are open. On a {@linkplain #isBlank blank} shard it waits for the first other command.
     */
    CompletableFuture<byte[]> proposeIdempotent(byte[] command);

    /** Like {@link #proposeIdempotent}, for a command that users have asked for. It founds a blank shard. */
    CompletableFuture<byte[]> proposeDeclaration(byte[] command);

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
    ShardView view(List<String> problems);

    /** The members that vote, as far as this replica knows. */
    List<String> voters();

    /** Gives a member a vote, or takes it. */
    CompletableFuture<Void> setVoter(String member, boolean votes);

    /** Fails what is open, and returns once its files are released. */
    @Override
    void close();
}

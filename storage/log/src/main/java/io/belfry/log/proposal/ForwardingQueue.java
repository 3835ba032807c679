package io.belfry.log.proposal;

import io.belfry.log.internal.CommandQueue;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.runtime.internal.Platform;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** A member's commands for a shard, which go there by a route and not through a replica of its own. It has no reads. */
public final class ForwardingQueue implements CommandQueue, Consensus {
    private static final Duration IDLE = Duration.ofMinutes(1);

    private final String shard;
    private final Route route;
    private final Platform platform;
    private final Executor callbacks;
    private final ProposalQueue queue;
    private final BatchProposer proposer;
    private final PeriodicTask ticking;
    private volatile boolean idle;

    /** Starts one. {@code session} must be unique across all members and all their restarts. */
    public ForwardingQueue(
            String shard, Route route, Platform platform, Executor callbacks, MemoryAccount memory, UUID session) {
        this.shard = shard;
        this.route = route;
        this.platform = platform;
        this.callbacks = callbacks;
        this.queue = new ProposalQueue(memory, platform);
        AppliedIndex unawaited = new AppliedIndex(() -> {});
        unawaited.advance(Long.MAX_VALUE);
        this.proposer = new BatchProposer(this, queue, unawaited, platform, session);
        this.ticking = new PeriodicTask(platform, IDLE, this::tick);
        ticking.start();
    }

    @Override
    public CompletableFuture<byte[]> propose(byte[] command, Duration deadline) {
        return enqueue(Proposal.Kind.COMMAND, command, deadline);
    }

    @Override
    public CompletableFuture<byte[]> proposeBulk(byte[] command, Duration deadline) {
        return enqueue(Proposal.Kind.BULK, command, deadline);
    }

    @Override
    public void close() {
        ticking.close();
        queue.close();
    }

    @Override
    public Optional<String> leader() {
        return route.leader();
    }

    @Override
    public CompletableFuture<CommandBatch.Answer> append(byte[] batch) {
        return route.appendBatch(batch).thenApply(CommandBatch.Answer::decode);
    }

    @Override
    public CompletableFuture<CommandBatch.Answer> readIndex() {
        return CompletableFuture.failedFuture(new IOException("only a replica can read"));
    }

    @Override
    public boolean isBlank() {
        return false;
    }

    @Override
    public void found() {
        throw new IllegalStateException("Only the default shard can be blank.");
    }

    private CompletableFuture<byte[]> enqueue(Proposal.Kind kind, byte[] command, Duration deadline) {
        Proposal proposal = new Proposal(kind, command, platform.nanoTime() + deadline.toNanos(), callbacks);
        queue.add(proposal);
        proposer.wake();
        if (idle) {
            ticking.wake();
        }
        return proposal.result();
    }

    /** It is marked idle before it looks, so that a proposal is either seen here or wakes it. */
    private boolean tick() {
        long now = platform.nanoTime();
        queue.fail(each -> each.nanosLeft(now) <= 0, proposer.whyUnanswered(shard));
        proposer.wake();
        idle = true;
        boolean busy = queue.isBusy();
        idle = !busy;
        return busy;
    }
}

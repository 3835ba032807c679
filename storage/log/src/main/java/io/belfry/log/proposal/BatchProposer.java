package io.belfry.log.proposal;

import static java.util.Objects.requireNonNull;

import io.belfry.runtime.internal.Platform;
import io.belfry.runtime.internal.SerialTask;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes batches to the leader, one at a time, and repeats each across elections until its proposals have all ended. Safe for any thread. */
final class BatchProposer {
    private static final Logger LOG = LoggerFactory.getLogger(BatchProposer.class);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long ATTEMPT_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** How long reads go through the log after a read index request has failed. A leader of an earlier release answers none. */
    private static final long READ_INDEX_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(10);

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Batch(List<Proposal> commands, List<Proposal> barriers, byte[] encoded) {
        boolean isAwaited() {
            return Stream.concat(commands.stream(), barriers.stream())
                    .anyMatch(each -> !each.isIdempotent() && !each.hasEnded());
        }
    }

    private final Consensus log;
    private final ProposalQueue queue;
    private final AppliedIndex applied;
    private final Platform platform;
    private final UUID session;
    private final SerialTask task;

    /** Why the last attempt failed, as a sentence and a space, or nothing if it succeeded. */
    private volatile String lastFailure = "";

    // For the task alone.
    private long sequence;
    private @Nullable Batch batch;
    private @Nullable CompletableFuture<CommandBatch.Answer> attempt;
    private boolean onlyReads;
    private long attemptedAt;
    private long retryAt;
    private long readIndexFrom;

    BatchProposer(Consensus log, ProposalQueue queue, AppliedIndex applied, Platform platform, UUID session) {
        this.log = log;
        this.queue = queue;
        this.applied = applied;
        this.platform = platform;
        this.session = session;
        this.task = new SerialTask(platform.dispatchers(), this::step);
        this.retryAt = platform.nanoTime();
        this.readIndexFrom = retryAt;
    }

    /** To be called when a proposal has come or the leader has changed, and now and then for an attempt that hangs. */
    void wake() {
        task.signal();
    }

    /** Why a proposal has not ended by its deadline. */
    String whyUnanswered(String shard) {
        return "No majority of the voters of the shard " + shard + " answered by the deadline. " + lastFailure
                + "See belfry:shards.";
    }

    private void step() {
        long now = platform.nanoTime();
        if (attempt != null) {
            if (!attempt.isDone() && now - attemptedAt < ATTEMPT_NANOS) {
                return;
            }
            attempt.cancel(true);
            conclude(requireNonNull(batch), attempt, now);
            attempt = null;
        }
        if (now - retryAt < 0) {
            return;
        }
        if (batch != null && !batch.isAwaited()) {
            endBatch();
        }
        if (batch == null && queue.isEmpty()) {
            return;
        }
        if (log.isBlank()) {
            if (queue.passBarriers()) {
                log.found();
            }
        } else if (log.leader().isPresent()) {
            // Nothing is sent without a leader, so a proposal that times out is known not to be committed.
            batch = batch == null ? takeBatch() : batch;
            if (batch != null) {
                send(batch, now);
            }
        }
    }

    /** Null if the first proposal has yet to choose its command. */
    private @Nullable Batch takeBatch() {
        queue.unchosen().forEach(Proposal::choose);
        List<Proposal> commands = new ArrayList<>();
        List<Proposal> barriers = new ArrayList<>(0);
        queue.takeBatch().forEach(each -> (each.kind() == Proposal.Kind.BARRIER ? barriers : commands).add(each));
        if (commands.isEmpty() && barriers.isEmpty()) {
            return null;
        }
        List<byte[]> bytes = commands.stream().map(Proposal::command).toList();
        return new Batch(commands, barriers, new CommandBatch(session, ++sequence, bytes).encode());
    }

    /**
     * A replica's first barrier is an entry of the log. The read index would leave out an entry that the replica acknowledged
     * before it lost its disk, and that is committed only afterwards.
     */
    private void send(Batch next, long now) {
        onlyReads = next.commands().isEmpty() && applied.isCaughtUp() && now - readIndexFrom >= 0;
        attemptedAt = now;
        attempt = onlyReads ? log.readIndex() : log.append(next.encoded());
        var unused = attempt.whenComplete((answer, failure) -> wake());
    }

    private void conclude(Batch sent, CompletableFuture<CommandBatch.Answer> outcome, long now) {
        CommandBatch.Answer answer = outcome.exceptionally(failure -> {
                    LOG.debug("A batch was not acknowledged, and is sent again.", failure);
                    lastFailure = "The last call to the leader "
                            + (failure instanceof CancellationException
                                    ? "was not answered"
                                    : "ended in " + failure.getMessage())
                            + ". ";
                    return null;
                })
                .join();
        if (answer == null || answer.results().size() != sent.commands().size()) {
            readIndexFrom = onlyReads ? now + READ_INDEX_PAUSE_NANOS : readIndexFrom;
            retryAt = now + RETRY_NANOS;
            platform.schedule(this::wake, RETRY_NANOS);
            return;
        }
        lastFailure = "";
        for (int i = 0; i < sent.commands().size(); i++) {
            Proposal command = sent.commands().get(i);
            command.answer(answer.results().get(i));
            if (command.kind() == Proposal.Kind.APPLIED_HERE) {
                sent.barriers().add(command);
            } else {
                command.succeed();
            }
        }
        if (!sent.barriers().isEmpty() || applied.get() >= 0) {
            applied.await(answer.index(), sent.barriers());
        }
        endBatch();
    }

    private void endBatch() {
        batch = null;
        queue.endBatch();
    }
}

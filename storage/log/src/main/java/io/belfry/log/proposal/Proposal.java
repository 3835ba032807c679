package io.belfry.log.proposal;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import io.belfry.log.internal.ReplicatedLog;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A command or read barrier that waits for the log. Safe for any thread; the first outcome stands. */
final class Proposal {
    private static final int OVERHEAD_BYTES = 512;

    enum Kind {
        COMMAND,
        /** A command that all other requests overtake. */
        BULK,
        /** A command that ends only once this replica has applied it too. */
        APPLIED_HERE,
        /** Has no deadline, may be applied twice, and alone does not found a shard. */
        IDEMPOTENT,
        /** The same, but it founds a shard. */
        DECLARATION,
        /** Ends when this replica has applied all that was committed before it. */
        BARRIER
    }

    private final Kind kind;
    private final int weight;
    private volatile byte[] command;

    /** Null once the command is known. */
    private volatile @Nullable Supplier<Optional<byte[]>> choice;

    private final long deadline;
    private final Executor callbacks;
    private final CompletableFuture<byte[]> result = new CompletableFuture<>();
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile boolean sent;
    private volatile Runnable onEnd = () -> {};
    private volatile byte[] answer = {};

    Proposal(Kind kind, byte[] command, long deadline, Executor callbacks) {
        if (command.length > ReplicatedLog.MAX_COMMAND_BYTES) {
            throw new IllegalArgumentException("A command has at most " + ReplicatedLog.MAX_COMMAND_BYTES + " bytes.");
        }
        this.kind = kind;
        this.weight = command.length + OVERHEAD_BYTES;
        this.command = command;
        this.deadline = deadline;
        this.callbacks = callbacks;
    }

    /** A declaration whose command is not known yet. */
    static Proposal chosenLater(Supplier<Optional<byte[]>> choice, Executor callbacks) {
        Proposal declaration = new Proposal(Kind.DECLARATION, new byte[0], 0, callbacks);
        declaration.choice = choice;
        return declaration;
    }

    boolean isChosen() {
        return choice == null;
    }

    /** Not under the queue's lock, since the choice may take others. */
    void choose() {
        Optional.ofNullable(choice).flatMap(Supplier::get).ifPresent(chosen -> {
            command = chosen;
            choice = null;
        });
    }

    Kind kind() {
        return kind;
    }

    byte[] command() {
        return command;
    }

    int weight() {
        return weight;
    }

    CompletableFuture<byte[]> result() {
        return result;
    }

    long nanosLeft(long now) {
        return isIdempotent() ? Long.MAX_VALUE : deadline - now;
    }

    boolean hasEnded() {
        return ended.get();
    }

    /** Call under the queue's lock, as for {@link #fail}, so that a command that was sent is never reported as not committed. */
    void markSent() {
        sent = true;
    }

    /** Sets an action to run before the result completes, since the result's callbacks may wait for the room that it frees. */
    void whenEnded(Runnable action) {
        onEnd = action;
    }

    boolean isCommand() {
        return kind != Kind.IDEMPOTENT && kind != Kind.BARRIER;
    }

    boolean isIdempotent() {
        return kind == Kind.IDEMPOTENT || kind == Kind.DECLARATION;
    }

    void answer(byte[] value) {
        answer = value;
    }

    void succeed() {
        if (ended.compareAndSet(false, true)) {
            onEnd.run();
            callbacks.execute(() -> result.complete(answer));
        }
    }

    void fail(String why) {
        if (ended.compareAndSet(false, true)) {
            onEnd.run();
            DataException failure = sent && isCommand()
                    ? new DataException(
                            Reason.UNKNOWN,
                            "The outcome is unknown: the commit was sent, and may or may not take effect. " + why)
                    : new DataException(
                            Reason.UNAVAILABLE,
                            (kind == Kind.BARRIER ? "Nothing was read. " : "Nothing was committed. ") + why);
            callbacks.execute(() -> result.completeExceptionally(failure));
        }
    }
}

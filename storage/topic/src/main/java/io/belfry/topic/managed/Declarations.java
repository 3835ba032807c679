package io.belfry.topic.managed;

import io.belfry.api.Registration;
import io.belfry.api.queue.QueueException;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.runtime.internal.RateLimitedLog;
import io.belfry.topic.access.TopicProposer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Topics, consumers, bindings and buckets that have been declared and are not in force yet. Each takes two steps. Its commands join the queue for
 * the log at once and with no deadline, so that all that this member does later comes after them. Then the ordinary call is made until it
 * succeeds, which changes what exists already, waits for the other members, and finds what is wrong. Safe for any thread.
 */
public final class Declarations {
    private static final int MAX_WAITING = 4096;
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final int DOUBLINGS = 4;

    /** By then another component has had time to declare what this one needs. */
    private static final int FAILURES_UNTIL_LOGGED = 4;

    /**
     * Something to declare.
     *
     * @param subject such as "the topic faults"
     * @param commands each is chosen when its turn has come, and may be applied twice
     */
    public record Wish(String subject, List<Supplier<Optional<byte[]>>> commands, Supplier<CompletionStage<?>> call) {}

    /** Holds events or pushes back until this member has what was declared, or that has been refused. */
    public record Hold(Registration events, BooleanSupplier isOver) {}

    private final class Pending implements BundleScope.Member {
        final BundleScope scope;
        final Wish wish;
        final CompletableFuture<Void> done = new CompletableFuture<>();

        volatile CompletableFuture<?> step = new CompletableFuture<>();
        volatile boolean ended;
        volatile @Nullable String problem;

        // For the ticker.
        @Nullable
        Hold hold;

        boolean called;
        int failures;
        long callAt = proposer.platform().nanoTime();

        Pending(BundleScope scope, Wish wish, @Nullable Hold hold) {
            this.scope = scope;
            this.wish = wish;
            this.hold = hold;
        }

        @Override
        public void end() {
            ended = true;
            callbacks.execute(() -> done.completeExceptionally(new QueueException(
                    QueueException.Reason.UNKNOWN,
                    "The declaration of " + wish.subject()
                            + " has ended with its bundle or with the topics. It may yet take effect.")));
            ticker.wake();
        }
    }

    private final TopicProposer proposer;
    private final Executor callbacks;
    private final RateLimitedLog warnings;
    private final PeriodicTask ticker;
    private final Set<Pending> waiting = new LinkedHashSet<>();

    private boolean closed;

    public Declarations(TopicProposer proposer, Executor callbacks, RateLimitedLog warnings) {
        this.proposer = proposer;
        this.callbacks = callbacks;
        this.warnings = warnings;
        this.ticker = new PeriodicTask(proposer.platform(), this::tick);
    }

    /** Commands that need no choice. */
    public static List<Supplier<Optional<byte[]>>> fixed(byte[]... commands) {
        return Stream.of(commands)
                .<Supplier<Optional<byte[]>>>map(command -> () -> Optional.of(command))
                .toList();
    }

    /** Runs the checks of a declaration, which must not hide their refusal in a stage that nobody looks at. */
    public static <T> T checked(Supplier<T> checks) {
        try {
            return checks.get();
        } catch (QueueException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    public CompletionStage<Void> add(BundleScope scope, Wish wish, @Nullable Hold hold) {
        Pending pending = new Pending(scope, wish, hold);
        try {
            enqueue(pending);
        } catch (IllegalStateException e) {
            release(pending);
            throw e;
        }
        ticker.start();
        follow(
                pending,
                CompletableFuture.allOf(wish.commands().stream()
                        .map(proposer.log()::proposeDeclaration)
                        .toArray(CompletableFuture<?>[]::new)));
        return pending.done.copy();
    }

    /** The topics have changed, or the replica has become ready. */
    public void wake() {
        ticker.wake();
    }

    public List<String> problems() {
        return all().stream()
                .flatMap(pending -> Stream.ofNullable(pending.problem))
                .toList();
    }

    public synchronized boolean isIdle() {
        return waiting.stream().allMatch(pending -> pending.problem != null);
    }

    public void close() {
        synchronized (this) {
            closed = true;
        }
        all().forEach(Pending::end);
    }

    private synchronized void enqueue(Pending pending) {
        if (closed || waiting.size() >= MAX_WAITING) {
            throw new IllegalStateException((closed
                            ? "The topics have stopped"
                            : MAX_WAITING + " declarations are already waiting on this member")
                    + ", so nothing was declared.");
        }
        pending.scope.add(pending);
        waiting.add(pending);
    }

    private synchronized List<Pending> all() {
        return List.copyOf(waiting);
    }

    private void follow(Pending pending, CompletableFuture<?> step) {
        pending.step = step;
        var unused = step.whenComplete((value, failure) -> ticker.wake());
    }

    private boolean tick() {
        for (Pending pending : all()) {
            if (pending.ended
                    || pending.problem != null
                    || (pending.hold != null && pending.hold.isOver().getAsBoolean())) {
                release(pending);
            }
            if (pending.step.isDone() && !advance(pending)) {
                release(pending);
                pending.scope.remove(pending);
                synchronized (this) {
                    waiting.remove(pending);
                }
            }
        }
        synchronized (this) {
            if (closed && waiting.isEmpty()) {
                ticker.close();
            }
            return !waiting.isEmpty();
        }
    }

    /** Returns whether it still waits. */
    private boolean advance(Pending pending) {
        long now = proposer.platform().nanoTime();
        if (pending.ended) {
            return false;
        }
        if (pending.called) {
            pending.called = false;
            Throwable failure = pending.step.handle((value, thrown) -> thrown).join();
            if (failure == null) {
                callbacks.execute(() -> pending.done.complete(null));
                return false;
            }
            note(pending, TopicProposer.causeOf(failure));
            pending.callAt = now + (FIRST_PAUSE_NANOS << Math.min(pending.failures++, DOUBLINGS));
        } else if (now - pending.callAt >= 0) {
            pending.called = true;
            follow(pending, pending.wish.call().get().toCompletableFuture());
        }
        return true;
    }

    /** Health has its own word on a missing leader, and on a member that lags. */
    private void note(Pending pending, Throwable failure) {
        if (!TopicProposer.isPassing(failure)) {
            String problem = "Bundle " + pending.scope.bundle() + " has declared " + pending.wish.subject()
                    + ", and that has yet to succeed.  " + failure.getMessage();
            pending.problem = problem;
            if (pending.failures >= FAILURES_UNTIL_LOGGED) {
                warnings.warn("declaration " + pending.wish.subject(), problem);
            }
        }
    }

    private static void release(Pending pending) {
        if (pending.hold != null) {
            pending.hold.events().close();
            pending.hold = null;
        }
    }
}

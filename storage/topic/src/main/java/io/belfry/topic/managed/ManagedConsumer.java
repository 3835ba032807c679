package io.belfry.topic.managed;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Registration;
import io.belfry.api.queue.Entry;
import io.belfry.impl.internal.DurableStore;
import io.belfry.model.internal.MisfitException;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.runtime.internal.Platform;
import io.belfry.runtime.internal.RateLimitedLog;
import io.belfry.topic.access.TopicProposer;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a topic's entries to a handler, and sees each to its end. Any thread closes it. All else happens on its ticker, to which
 * every stage reports, so that a handler which blocks never keeps a lease from being extended.
 */
final class ManagedConsumer implements Registration, BundleScope.Member {
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long CLOSE_WAIT_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** A stopped bundle may never complete its stage, so from then on the lease runs out. */
    private static final long ABANDON_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
    private static final int RECEIVES_UNTIL_REPORTED = 4;
    private static final Duration HANDLING_UNTIL_REPORTED = Duration.ofMinutes(10);
    private static final int EXTENSIONS_PER_TERM = 3;

    private enum State {
        /** It waits for an earlier entry of its key. */
        WAITING,
        HANDLING,
        HANDLED,
        /** It is being deleted, or given back. */
        LEAVING
    }

    private static final class Held {
        final Entry entry;
        final Duration term;
        final long weight;
        final long since;

        State state = State.WAITING;
        long handledSince;
        boolean extending;

        /** When its lease is to be extended. */
        long dueAt;

        /** Until when its lease surely lasts. */
        long leasedUntil;

        Held(Entry entry, Duration term, long since) {
            this.since = since;
            this.entry = entry;
            this.term = term;
            this.weight = EntryLeases.weightOf(entry);
        }

        boolean needsLease() {
            return state == State.WAITING || state == State.HANDLING;
        }
    }

    /** It lapses, since another member may have dealt with its cause. */
    private record Problem(String words, String entryId, long until) {}

    private final String subject;
    private final EntryLeases leases;
    private final EntryHandler handler;
    private final Platform platform;
    private final RateLimitedLog warnings;
    private final Consumer<ManagedConsumer> onEnd;
    private final PeriodicTask ticker;
    private final Queue<Runnable> reports = new ConcurrentLinkedQueue<>();

    private volatile @Nullable Problem problem;
    private volatile Optional<String> hanging = Optional.empty();
    private volatile @Nullable Long endedAt;
    private volatile boolean idle = true;
    private volatile boolean finished;

    // For the ticker.
    private final Set<Held> held = new LinkedHashSet<>();
    private final KeyQueues<Held> keys = new KeyQueues<>();
    private int handling;
    private int deleting;
    private long deleteAt;
    private @Nullable CompletableFuture<List<Entry>> taking;
    private long takeAt;

    ManagedConsumer(
            String bundle,
            EntryLeases leases,
            EntryHandler handler,
            Platform platform,
            RateLimitedLog warnings,
            Consumer<ManagedConsumer> onEnd) {
        this.subject = "The consumer of the topic " + leases.topic() + " in " + bundle;
        this.leases = leases;
        this.handler = handler;
        this.platform = platform;
        this.warnings = warnings;
        this.onEnd = onEnd;
        this.ticker = new PeriodicTask(platform, this::tick);
        this.takeAt = platform.nanoTime();
        this.deleteAt = takeAt;
    }

    void start() {
        ticker.start();
    }

    @Override
    public void close() {
        end();
        awaitEnd();
    }

    @Override
    public void end() {
        handler.close();
        if (endedAt == null) {
            endedAt = platform.nanoTime();
        }
        ticker.wake();
    }

    @Override
    public void awaitEnd() {
        long until = requireNonNull(endedAt) + CLOSE_WAIT_NANOS;
        boolean interrupted = false;
        while (!finished && !handler.isCalledHere() && until - platform.nanoTime() > 0) {
            platform.park(TimeUnit.MILLISECONDS.toNanos(1));
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    boolean isIdle() {
        return idle;
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem)
                .filter(known -> endedAt == null && known.until() - platform.nanoTime() > 0)
                .map(Problem::words)
                .or(() -> hanging);
    }

    private boolean tick() {
        for (Runnable report; (report = reports.poll()) != null; ) {
            report.run();
        }
        long now = platform.nanoTime();
        Long ended = endedAt;
        if (ended != null && now - ended >= ABANDON_NANOS) {
            List.copyOf(held).forEach(this::forget);
        }
        delete(now);
        held.stream()
                .filter(each -> each.needsLease() && !each.extending && now - each.dueAt >= 0)
                .forEach(this::extend);
        if (ended == null) {
            makeRoom(now);
            take(now);
        } else if (taking != null) {
            taking.cancel(false);
        } else if (held.isEmpty()) {
            ticker.close();
            onEnd.accept(this);
            finished = true;
        }
        idle = held.isEmpty();
        hanging = held.stream()
                .filter(each -> each.state == State.HANDLING)
                .findFirst()
                .filter(oldest -> now - oldest.since >= HANDLING_UNTIL_REPORTED.toNanos())
                .map(oldest -> subject + " has been handling the entry " + oldest.entry.id() + " for over "
                        + HANDLING_UNTIL_REPORTED.toMinutes()
                        + " minutes. No other consumer gets it until that ends, or the bundle stops.");
        return false;
    }

    /** Gives back what waits behind slow entries, if that keeps other keys from the handler. */
    private void makeRoom(long now) {
        if (handling < handler.concurrency() && held.size() >= 2 * handler.concurrency()) {
            held.stream()
                    .filter(each -> each.state == State.HANDLING && now - each.handledSince >= SLOW_NANOS)
                    .flatMap(slow -> keys.takeBehind(slow.entry).stream())
                    .toList()
                    .forEach(each -> giveBack(each, Duration.ZERO));
        }
    }

    /** Entries that wait to be deleted count too, or they would pile up while there is no leader. */
    private void take(long now) {
        int room = Math.min(handler.concurrency() - handling, 2 * handler.concurrency() - held.size());
        int wanted = taking == null && now - takeAt >= 0 ? leases.affordable(room, held.isEmpty()) : 0;
        if (wanted > 0 && !leases.isAboutToCome()) {
            Duration term = leases.term();
            taking = leases.take(wanted, term);
            when(taking, (entries, failure) -> {
                taking = null;
                if (entries != null) {
                    entries.forEach(entry -> admit(new Held(entry, term, platform.nanoTime())));
                } else if (failure != null && endedAt == null) {
                    onTakeFailed(failure);
                }
            });
        }
    }

    private void onTakeFailed(Throwable failure) {
        takeAt = platform.nanoTime() + RETRY_NANOS;
        if (!TopicProposer.isPassing(failure)) {
            String words = subject + " gets nothing. " + failure.getMessage();
            problem = new Problem(words, "", takeAt + 2 * RETRY_NANOS);
            warnings.warn(subject, words);
        }
    }

    private void admit(Held each) {
        held.add(each);
        leases.memory().add(each.weight);
        postpone(each);
        each.leasedUntil = each.dueAt + each.term.toNanos() / EXTENSIONS_PER_TERM;
        if (keys.admit(each.entry, each)) {
            handle(each);
        }
    }

    /** Starts the entry that has waited for this one, unless another reader may have its key by now. */
    private void handleNext(Held done) {
        Held next = keys.next(done.entry);
        if (next != null && next.leasedUntil - platform.nanoTime() > 0 && held.contains(next)) {
            handle(next);
        } else if (next != null) {
            giveBack(next, Duration.ZERO);
            giveBackFollowers(next);
        }
    }

    private void giveBackFollowers(Held first) {
        keys.end(first.entry).forEach(each -> giveBack(each, Duration.ZERO));
    }

    private void handle(Held each) {
        each.state = State.HANDLING;
        each.handledSince = platform.nanoTime();
        handling++;
        when(handler.handle(each.entry), (had, failure) -> {
            handling--;
            if (failure != null) {
                onHandlerFailed(each, failure);
                giveBackFollowers(each);
            } else if (Boolean.TRUE.equals(had)) {
                each.state = State.HANDLED;
                Problem known = problem;
                problem = known != null && known.entryId().equals(each.entry.id()) ? null : known;
                handleNext(each);
            } else {
                giveBack(each, Duration.ZERO);
                giveBackFollowers(each);
            }
        });
    }

    private void onHandlerFailed(Held each, Throwable failure) {
        if (endedAt != null) {
            giveBack(each, Duration.ZERO);
            return;
        }
        int receives = each.entry.receives();
        Duration pause =
                Duration.ofSeconds(Math.min(LONGEST_PAUSE.toSeconds(), 1L << Math.min(receives - 1, Integer.SIZE)));
        giveBack(each, pause);
        String lead =
                subject + " has failed the entry " + each.entry.id() + ", on its receive number " + receives + ". ";
        String known = failure instanceof MisfitException misfit
                ? misfit.withoutContent()
                : failure instanceof DurableStore.RelayException ? failure.getMessage() : null;
        String cause = known != null
                ? known
                : "Its handler threw " + failure.getClass().getName() + ".";
        warnings.warn(subject, lead + cause, known != null ? null : failure);
        if (receives >= RECEIVES_UNTIL_REPORTED) {
            problem = new Problem(
                    lead + cause + " It is tried until it succeeds, or goes to the topic's DeadLetterTopic.",
                    each.entry.id(),
                    platform.nanoTime() + 2 * pause.toNanos());
        }
    }

    /** Without a pause it was not the entry's fault. If this fails, the lease runs out by itself. */
    private void giveBack(Held each, Duration pause) {
        if (held.contains(each)) {
            each.state = State.LEAVING;
            CompletableFuture<?> back = pause.isZero() ? leases.undo(each.entry) : leases.hide(each.entry, pause);
            when(back, (nothing, failure) -> forget(each));
        }
    }

    private void extend(Held each) {
        each.extending = true;
        long asked = platform.nanoTime();
        when(leases.hide(each.entry, each.term), (nothing, failure) -> {
            each.extending = false;
            if (!each.needsLease()) {
                return;
            }
            if (failure == null) {
                each.leasedUntil = asked + each.term.toNanos();
            } else if (!TopicProposer.isPassing(failure)) {
                each.leasedUntil = asked;
            }
            if (failure == null || !TopicProposer.isPassing(failure)) {
                postpone(each);
            } else {
                each.dueAt = platform.nanoTime() + RETRY_NANOS / 2;
            }
            if (failure != null && !TopicProposer.isPassing(failure)) {
                warnings.warn(
                        subject,
                        subject + " has lost the lease of the entry " + each.entry.id()
                                + ", which may be handled twice. " + failure.getMessage());
            }
        });
    }

    /** Among keys one call is open at a time, or an entry could stay and come again after a later one of its key has gone. */
    private void delete(long now) {
        List<Held> handled = held.stream()
                .filter(each -> each.state == State.HANDLED)
                .limit(handler.concurrency())
                .toList();
        if (handled.isEmpty()
                || now - deleteAt < 0
                || (deleting > 0
                        && handled.stream()
                                .anyMatch(each -> each.entry.message().key().isPresent()))) {
            return;
        }
        deleting += handled.size();
        List<CompletionStage<Boolean>> outcomes =
                leases.delete(handled.stream().map(each -> each.entry).toList());
        for (int i = 0; i < handled.size(); i++) {
            Held each = handled.get(i);
            each.state = State.LEAVING;
            when(outcomes.get(i), (deleted, failure) -> {
                deleting--;
                if (failure != null && TopicProposer.isPassing(failure)) {
                    each.state = State.HANDLED;
                    deleteAt = platform.nanoTime() + RETRY_NANOS / 2;
                } else {
                    forget(each);
                }
            });
        }
    }

    private void postpone(Held each) {
        each.dueAt = platform.nanoTime() + each.term.toNanos() / EXTENSIONS_PER_TERM;
    }

    private void forget(Held each) {
        if (held.remove(each)) {
            leases.memory().add(-each.weight);
        }
    }

    private <T> void when(CompletionStage<T> stage, BiConsumer<@Nullable T, @Nullable Throwable> report) {
        var unused = stage.whenComplete((value, failure) -> {
            reports.add(() -> report.accept(
                    value,
                    failure instanceof CompletionException && failure.getCause() != null
                            ? failure.getCause()
                            : failure));
            ticker.wake();
        });
    }
}

package io.belfry.tree.watching;

import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.Selector;
import io.belfry.impl.internal.ChangeRouter;
import io.belfry.impl.internal.OwnerListeners;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.WatchIndex;
import io.belfry.tree.change.WatchScope;
import io.belfry.tree.state.Backlog;
import io.belfry.tree.state.TreeChange;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.TreeMachine;
import io.belfry.tree.state.TreeResult;
import io.belfry.tree.state.Trees;
import io.belfry.tree.state.WatchGroup;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This member's data listeners: who is live, who is silent, and who shares work. Safe for any thread. */
public final class Watchers implements TreeMachine.Observer, AutoCloseable {
    private static final Duration BARRIER_PATIENCE = Duration.ofSeconds(5);

    /**
     * What an application asks for.
     *
     * @param group null for the default name
     * @param capacity zero for the broker's setting
     * @param concurrency zero for the default
     * @param call returns the stage of an asynchronous listener, or null
     */
    public record Request(
            String bundle,
            @Nullable String group,
            WatchScope interest,
            Selector selector,
            int capacity,
            boolean async,
            int concurrency,
            OwnerListeners owners,
            Object listener,
            Function<ChangeEvent, @Nullable CompletionStage<?>> call) {}

    private final ChangeRouter router;
    private final ReplicatedLog log;
    private final TreeMachine machine;
    private final ChangeResolver resolver;
    private final Executor callbacks;
    private final PeriodicTask ticker;
    private final AtomicBoolean reviewDue = new AtomicBoolean();

    // Guarded by this.
    private final Set<Watcher> watchers = new LinkedHashSet<>();
    private final WatchIndex<Watcher> index = new WatchIndex<>();
    private Trees present = Trees.EMPTY;
    private long barriersBegun;
    private long barriersPassed;
    private boolean barrierOpen;
    private boolean led;

    // For the ticker.
    private long changesSeen;

    public Watchers(TreeContext context) {
        this.router = context.broker().changes();
        this.callbacks = context.broker().callbacks();
        this.log = context.log();
        this.machine = context.machine();
        this.resolver = new ChangeResolver(machine, context.platform());
        this.ticker = new PeriodicTask(context.platform(), this::run);
    }

    public void start() {
        log.onLeadershipChange(this::askForReview);
        ticker.start();
    }

    /** Registers a listener. {@code onClose} runs when the registration is closed. */
    public ListenerRegistration add(Request request, Consumer<ListenerRegistration> onClose) {
        WatchScope interest = request.interest();
        Set<ChangeEvent> calling = ConcurrentHashMap.newKeySet(1);
        ChangeRouter.Seat seat = router.seat(new ChangeRouter.Applicant<ChangeEvent>(
                request.bundle(),
                request.group(),
                interest.topic(),
                request.selector(),
                request.capacity(),
                request.async(),
                request.concurrency(),
                request.listener(),
                KeyHandover.adapt(request.owners(), request.selector()),
                sent -> sent instanceof ChangeFeed.Queued own
                        ? own.event()
                        : resolver.resolve(ChangeReference.of((JsonNotification) sent), interest),
                event -> call(request, event, calling)));
        Watcher watcher = new Watcher(this, interest, seat, calling, onClose);
        synchronized (this) {
            watchers.add(watcher);
            index.add(watcher, interest);
        }
        // Only then does it know whether it is the oldest of its group.
        var unused = seat.spread().thenRun(() -> {
            synchronized (this) {
                watcher.barrier = barriersBegun + 1;
            }
            askForReview();
        });
        return watcher;
    }

    @Override
    public synchronized void onCommit(TreeChange change) {
        present = change.after();
        change.match(index, (watcher, effect) -> {
            if (watcher.policy.equals(WatchPolicies.LEADER) && !log.isLeader()) {
                watcher.feed.pause(change.before());
                if (led) {
                    // It may lead again before the log has told of either change.
                    askForReview();
                }
            } else if (watcher.term != 0 && watcher.term != watcher.seat.activeTerm()) {
                watcher.feed.pause(change.before());
                askForReview();
            }
            watcher.feed.onCommit(effect, change.before());
        });
    }

    /** The new trees may be older than those that a listener has seen, so each waits for a barrier. */
    @Override
    public synchronized void onReplaced(Trees trees) {
        for (Watcher watcher : watchers) {
            watcher.feed.pause(present);
            watcher.barrier = Math.max(watcher.barrier, barriersBegun + 1);
        }
        present = trees;
        askForReview();
    }

    @Override
    public void onBacklogs(boolean regrouped) {
        resolver.onBacklogs();
        if (regrouped) {
            askForReview();
        }
    }

    @Override
    public void close() {
        ticker.close();
    }

    synchronized List<Watcher> all() {
        return List.copyOf(watchers);
    }

    void askForReview() {
        if (!reviewDue.getAndSet(true)) {
            ticker.wake();
        }
    }

    synchronized void remove(Watcher watcher) {
        if (watchers.remove(watcher)) {
            index.remove(watcher, watcher.group.interest());
            announce(watcher, new IllegalStateException("The subscription ended before it was in force."));
        }
    }

    void forgetIfEnded(WatchGroup group) {
        Backlog backlog = machine.backlogs().of(group);
        if (backlog != null && router.policyOf(WatchPolicies.audienceOf(group)).isEmpty()) {
            var unused = log.proposeIdempotent(new TreeCommand.Forget(group, backlog.openings()).encode());
        }
    }

    private static @Nullable CompletionStage<?> call(Request request, ChangeEvent event, Set<ChangeEvent> calling) {
        calling.add(event);
        CompletionStage<?> stage = null;
        try {
            stage = request.call().apply(event);
            return stage;
        } finally {
            if (stage == null) {
                calling.remove(event);
            } else {
                var unused = stage.whenComplete((value, failure) -> calling.remove(event));
            }
        }
    }

    private boolean run() {
        long changes = router.changes();

        if (reviewDue.getAndSet(false) || changes != changesSeen) {
            changesSeen = changes;

            Map<ChangeFeed, Supplier<Optional<ChangeEvent>>> resumed = new LinkedHashMap<>();
            long barrier = reviewAll(log.isLeader(), resumed);
            resumed.forEach((feed, catchingUp) -> feed.caughtUp(catchingUp.get()));
            if (barrier > 0) {
                var unused = log.readBarrier(BARRIER_PATIENCE)
                        .whenComplete((nothing, failure) -> onBarrier(barrier, failure == null));
            }
        }
        synchronized (this) {
            return !watchers.isEmpty();
        }
    }

    /** Returns the number of a barrier to begin, or 0. */
    private synchronized long reviewAll(boolean leads, Map<ChangeFeed, Supplier<Optional<ChangeEvent>>> resumed) {
        led = leads;
        boolean barrierWanted = false;
        for (Watcher watcher : watchers) {
            if (watcher.barrier <= barriersPassed) {
                Optional.ofNullable(review(watcher, leads))
                        .ifPresent(catchingUp -> resumed.put(watcher.feed, catchingUp));
            } else {
                barrierWanted |= watcher.barrier != Long.MAX_VALUE;
            }
        }
        if (!barrierWanted || barrierOpen) {
            return 0;
        }
        barrierOpen = true;
        return ++barriersBegun;
    }

    private @Nullable Supplier<Optional<ChangeEvent>> review(Watcher watcher, boolean leads) {
        String policy = router.policyOf(WatchPolicies.audienceOf(watcher.group)).orElse(null);
        if (policy == null) {
            return null;
        }
        watcher.policy = policy;
        boolean shares = WatchPolicies.sharesWork(policy);
        if (shares
                && !watcher.opening
                && (!watcher.announced || machine.backlogs().of(watcher.group) == null)) {
            open(watcher);
        }
        // A blank shard logs the Open just before its first commit, so the listener need not wait for it.
        if (!shares || log.isBlank()) {
            announce(watcher, null);
        }
        boolean takesTurns = WatchPolicies.hasOneActive(policy);
        long term = takesTurns ? watcher.seat.activeTerm() : 0;
        if (policy.equals(WatchPolicies.EXCLUSIVE) && watcher.term != 0 && watcher.term != term) {
            // It has declined what was queued when its lease ran out.
            watcher.feed.forget();
        }
        watcher.term = term;
        if (shares || (policy.equals(WatchPolicies.LEADER) && !leads) || (takesTurns && term == 0)) {
            watcher.feed.pause(present);
            return null;
        }
        return watcher.feed.resume(present);
    }

    /** Each new instance does this, which voids a leader's earlier decision to forget the group. */
    private void open(Watcher watcher) {
        watcher.opening = true;
        var unused = log.proposeIdempotent(new TreeCommand.Open(watcher.group).encode())
                .thenAccept(TreeResult::revisionOf)
                .whenComplete((nothing, failure) -> {
                    synchronized (this) {
                        watcher.opening = false;
                        announce(watcher, failure);
                    }
                });
    }

    private synchronized void onBarrier(long number, boolean passed) {
        barrierOpen = false;
        reviewDue.set(true);
        if (passed) {
            barriersPassed = number;
            ticker.wake();
        }
    }

    private synchronized void announce(Watcher watcher, @Nullable Throwable failure) {
        if (!watcher.announced) {
            watcher.announced = true;
            callbacks.execute(() -> {
                if (failure == null) {
                    watcher.inForce.complete(null);
                } else {
                    watcher.inForce.completeExceptionally(failure);
                }
            });
        }
    }
}

package io.belfry.mdsal;

import com.google.common.util.concurrent.Uninterruptibles;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import io.belfry.mdsal.BridgeReport.State;
import io.belfry.mdsal.internal.ControllerCluster;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.opendaylight.mdsal.dom.api.DOMDataTreeIdentifier;
import org.opendaylight.yangtools.concepts.Registration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes one rule's changes while it is this controller's turn. It listens to its own replica, which hears every commit
 * whoever leads. Wherever it may have missed one, it starts a new {@link ChangeEpoch}. It has a thread of its own.
 */
final class ChangeFeed implements ControllerCluster.Duty {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeFeed.class);
    private static final long POLL_MILLIS = 200;
    private static final Duration REPLICA_WAIT = Duration.ofMinutes(2);
    /** Long, so that a topic without a leader, or a slow subscriber, costs waiting and not a gap. */
    static final Duration DEADLINE = Duration.ofMinutes(10);
    /** How long a successor waits for this controller's last events, which must not overtake its state. */
    private static final Duration HANDOVER = Duration.ofSeconds(20);

    private record Turn(CompletableFuture<Void> finished) {}

    private final BridgeSides sides;
    private final ControllerServices controller;
    private final TypeAccount account;
    private final MissedChanges missed;
    private final DOMDataTreeIdentifier watched;
    private final AtomicInteger unconfirmed = new AtomicInteger();
    private final long started = System.nanoTime();
    private final Thread thread =
            Thread.ofPlatform().daemon().name("belfry-mdsal-changes").unstarted(this::run);
    private volatile ChangeEvents events;
    private volatile int maxBacklogBytes;
    private volatile State state = State.JOINING;
    private volatile boolean subscribed;
    private volatile boolean closed;
    /** Null while it is another controller's. */
    private volatile @Nullable Turn turn;

    private volatile @Nullable ChangeEpoch epoch;
    private long lastEpoch;

    ChangeFeed(BridgeSides sides, ControllerServices controller, ChangeEvents events, int maxBacklogBytes) {
        this.sides = sides;
        this.controller = controller;
        this.events = events;
        this.maxBacklogBytes = maxBacklogBytes;
        account = events.account();
        missed = new MissedChanges(sides.view());
        watched = DOMDataTreeIdentifier.of(
                events.rule().store().type(), events.path().identifier());
        thread.start();
    }

    /** Takes new settings or models, and returns false if those watch other nodes. */
    boolean follow(ChangeEvents next, int maxBacklogBytes) {
        boolean same = next.rule().store() == events.rule().store()
                && next.rule().path().equals(events.rule().path())
                && next.path().identifier().equals(watched.path());
        if (same) {
            events = next;
            this.maxBacklogBytes = maxBacklogBytes;
        }
        return same;
    }

    @Override
    public void start() {
        turn = new Turn(new CompletableFuture<>());
    }

    @Override
    public CompletionStage<?> stop() {
        Turn ending = turn;
        turn = null;
        return ending == null || (state != State.ACTIVE && unconfirmed.get() == 0)
                ? CompletableFuture.completedStage(null)
                : ending.finished().completeOnTimeout(null, HANDOVER.toSeconds(), TimeUnit.SECONDS);
    }

    State state() {
        return state;
    }

    /** Whether it is about to stand for its rule. A controller without a replica of the shard never does, and is not waited for. */
    boolean isStarting() {
        return state == State.JOINING && System.nanoTime() - started < REPLICA_WAIT.toNanos();
    }

    int waiting() {
        ChangeEpoch current = epoch;
        return current == null ? 0 : current.waiting();
    }

    Optional<String> problem() {
        return missed.cause()
                .map(cause -> "Rule " + events.rule().name() + ": a subscriber has missed changes, since " + cause
                        + ". A gap and the present state follow once it can take them.");
    }

    /** Returns once this controller no longer stands for the rule, so that a successor here can. */
    void close() {
        closed = true;
        thread.interrupt();
        Uninterruptibles.joinUninterruptibly(thread);
    }

    private void run() {
        while (!closed) {
            try (var interest =
                    sides.broker().registerInterestListener(events.rule().eventType(), now -> subscribed = now)) {
                awaitReplica();
                try (var candidacy = controller.cluster().offer(events.rule().name(), this)) {
                    takeTurns();
                }
            } catch (InterruptedException e) {
                return;
            } catch (RuntimeException e) {
                LOG.warn("Rule {} starts again, with a gap.", events.rule().name(), e);
                subscribed = false;
                state = State.JOINING;
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(5));
            }
        }
    }

    /** A controller without a replica of the shard hears nothing, and one that has not met Belfry's members tells nobody. */
    private void awaitReplica() throws InterruptedException {
        var probe = new ChangeEpoch(0, () -> events, () -> 0);
        try (Registration listener = controller.datastore().registerTreeChangeListener(watched, probe)) {
            while (probe.poll(POLL_MILLIS).isEmpty()) {
                state = State.JOINING;
            }
        }
        while (sides.view().uncertainty().isPresent()) {
            Thread.sleep(POLL_MILLIS);
        }
    }

    private void takeTurns() throws InterruptedException {
        while (true) {
            Turn current = turn;
            state = current == null ? State.STANDBY : subscribed ? State.ACTIVE : State.IDLE;
            missed.clear();
            if (current != null && subscribed) {
                try {
                    publishEpoch(current);
                } finally {
                    if (closed || !current.equals(turn)) {
                        finish(current.finished());
                    }
                }
            } else {
                Thread.sleep(POLL_MILLIS);
            }
        }
    }

    private void publishEpoch(Turn current) throws InterruptedException {
        lastEpoch = Math.max(lastEpoch + 1, System.currentTimeMillis());
        var next = new ChangeEpoch(lastEpoch, () -> events, () -> maxBacklogBytes);
        account.count(BridgeCounter.GAPS, 1);
        epoch = next;
        long reviewed = System.nanoTime();
        try (Registration listener = controller.datastore().registerTreeChangeListener(watched, next)) {
            while (current.equals(turn) && subscribed && !next.isOver()) {
                if (closed) {
                    throw new InterruptedException();
                }
                next.poll(POLL_MILLIS).ifPresent(this::publish);
                if (next.hasTold() && System.nanoTime() - reviewed > TimeUnit.SECONDS.toNanos(1)) {
                    if (missed.isDue()) {
                        return;
                    }
                    reviewed = System.nanoTime();
                }
            }
        } finally {
            epoch = null;
        }
    }

    private void publish(JsonNotification event) {
        MessageProperties properties = MessageProperties.builder()
                .priority(events.rule().priority())
                .guarantee(Guarantee.AT_LEAST_ONCE)
                .deadline(DEADLINE)
                .build();
        CompletionStage<Receipt> receipt = sides.broker().publish(event, properties);
        unconfirmed.incrementAndGet();
        var unused = receipt.whenComplete((outcome, failure) -> {
            settle(event, outcome, failure instanceof CompletionException ? failure.getCause() : failure);
            unconfirmed.decrementAndGet();
        });
    }

    private void settle(JsonNotification event, @Nullable Receipt receipt, @Nullable Throwable failure) {
        if (receipt != null) {
            account.settle(event.eventType(), receipt, null);
            if (receipt.unreachable() > 0) {
                missed.absent(event, "its member is out of reach");
            }
        } else if (failure instanceof PublishException refusal && refusal.reason() == PublishException.Reason.ABSENT) {
            if (missed.absent(event, TypeAccount.withoutContent(failure))) {
                account.settle(event.eventType(), null, failure);
            }
        } else {
            account.settle(event.eventType(), null, failure);
            missed.failed(event, TypeAccount.withoutContent(failure));
        }
    }

    /** Ends a turn once its events are confirmed. {@link #stop} limits the wait. */
    private void finish(CompletableFuture<Void> ended) {
        if (unconfirmed.get() == 0) {
            ended.complete(null);
        } else if (!ended.isDone()) {
            CompletableFuture.delayedExecutor(POLL_MILLIS, TimeUnit.MILLISECONDS)
                    .execute(() -> finish(ended));
        }
    }
}

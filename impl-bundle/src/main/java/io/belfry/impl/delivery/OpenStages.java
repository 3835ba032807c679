package io.belfry.impl.delivery;

import static java.util.Objects.requireNonNull;

import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.EventKey;
import io.belfry.runtime.internal.Facilities;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The events that an asynchronous listener is working on, and those that wait for an earlier one of their key. A call stays open
 * through its retries. The inbox locks it, and runs the steps that it hands out on the listener's thread, without that lock.
 */
final class OpenStages {
    /** Longer than a commit may take by default, so that a closed instance's write does not land after its successor's. */
    private static final long ABANDON_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** The key of data changes that each start where the last ended. */
    private static final Object CHAIN = new Object();

    /** The copies of one key, while one of them is open or waits for a free place. */
    private static final class Line {
        final Object key;

        @Nullable
        LatestEvents parked;

        Line(Object key) {
            this.key = key;
        }

        @Nullable
        Delivery poll() {
            return parked == null ? null : parked.poll();
        }
    }

    private static final class Call {
        final Delivery delivery;
        final @Nullable Line line;
        final long number;

        /** Whether it waits for its next attempt. */
        boolean pausing;

        // For the listener's thread, and for the one that ends a stage.
        int failures;

        @Nullable
        Throwable failure;

        Call(Delivery delivery, @Nullable Line line, long number) {
            this.delivery = delivery;
            this.line = line;
            this.number = number;
        }
    }

    private final AsyncOptions options;
    private final Facilities facilities;
    private final RetryPolicy retries;
    private final Object lock;
    private final Runnable wake;

    /** Oldest first. */
    private final Set<Call> open = new LinkedHashSet<>();

    private final Map<Object, Line> lines = new HashMap<>();

    /** The lines with no open call. */
    private final Deque<Line> ready = new ArrayDeque<>();

    /** The calls whose stage or pause has ended. Any thread adds. */
    private final Queue<Call> due = new ConcurrentLinkedQueue<>();

    private int parked;
    private long begun;
    private boolean queueGoesFirst;
    private volatile boolean abandoned;

    OpenStages(AsyncOptions options, Facilities facilities, RetryPolicy retries, Object lock, Runnable wake) {
        this.options = options;
        this.facilities = facilities;
        this.retries = retries;
        this.lock = lock;
        this.wake = wake;
    }

    /** The number of the oldest open call, or -1. It stands still while one stage hangs, however many others end. */
    long oldest() {
        return open.isEmpty() ? -1 : open.iterator().next().number;
    }

    /** What there is to do next, or null if that is a chore or nothing. */
    @Nullable
    Runnable nextStep(InboxQueue queue, boolean closed) {
        for (Call call; (call = due.poll()) != null; ) {
            if (open.contains(call)) {
                return stepOf(call);
            }
        }
        if (abandoned && !open.isEmpty()) {
            Call call = open.iterator().next();
            open.remove(call);
            return () -> call.delivery
                    .subscription()
                    .dropQueued(call.delivery, Counter.DROPPED_CLOSED, DeliveryOutcome.GONE);
        }
        if (closed || open.size() >= options.concurrency()) {
            return null;
        }
        if (queue.isChoreDue()) {
            return queue.isChoreAfterQueued() ? startParked() : null;
        }
        // In turns, so that neither new keys nor busy ones starve.
        queueGoesFirst = !queueGoesFirst;
        Runnable step = queueGoesFirst ? take(queue) : startParked();
        if (step != null) {
            return step;
        }
        return queueGoesFirst ? startParked() : take(queue);
    }

    /** Takes out a copy that waits for its key, to be given up. */
    @Nullable
    Delivery evict() {
        for (Line line : parked == 0 ? List.<Line>of() : lines.values()) {
            Delivery delivery = line.poll();
            if (delivery != null) {
                parked--;
                return delivery;
            }
        }
        return null;
    }

    /** Takes out every copy that the listener is not working on, each key's in order. */
    List<Delivery> takeWaiting() {
        List<Delivery> waiting = new ArrayList<>(parked);
        open.stream().filter(call -> call.pausing).forEach(call -> waiting.add(call.delivery));
        open.removeIf(call -> call.pausing);
        for (Line line : lines.values()) {
            for (Delivery delivery; (delivery = line.poll()) != null; ) {
                waiting.add(delivery);
            }
        }
        parked = 0;
        return waiting;
    }

    /** The inbox has closed. A stage that its stopped bundle will never complete must not be kept for good. */
    void abandonLater() {
        if (!open.isEmpty()) {
            facilities
                    .platform()
                    .schedule(
                            () -> {
                                abandoned = true;
                                wake.run();
                            },
                            ABANDON_NANOS);
        }
    }

    private Runnable stepOf(Call call) {
        if (!call.pausing) {
            return () -> conclude(call);
        }
        call.pausing = false;
        facilities.counters().increment(Counter.RETRIED);
        return () -> begin(call);
    }

    private @Nullable Runnable take(InboxQueue queue) {
        // No credit bounds the copies of a queue that drops its oldest, so they stay where they can be dropped.
        Delivery delivery = queue.isShedding() && parked > 0 ? null : queue.poll();
        if (delivery == null) {
            return null;
        }
        Object key = keyOf(delivery);
        Line line = key == null ? null : lines.get(key);
        if (line == null) {
            return start(delivery, key == null ? null : lines.computeIfAbsent(key, Line::new));
        }
        if (line.parked == null) {
            line.parked = new LatestEvents();
        }
        EventKey latestBy = options.latestBy();
        Delivery superseded = line.parked.add(
                latestBy == null ? null : latestBy.value(delivery.budgeted().event()), delivery);
        if (superseded != null) {
            return () -> superseded.subscription().supersede(superseded);
        }
        parked++;
        return () -> {};
    }

    private @Nullable Runnable startParked() {
        for (Line line; (line = ready.poll()) != null; ) {
            Delivery delivery = line.poll();
            if (delivery != null) {
                parked--;
                return start(delivery, line);
            }
            lines.remove(line.key);
        }
        return null;
    }

    private Runnable start(Delivery delivery, @Nullable Line line) {
        Call call = new Call(delivery, line, ++begun);
        open.add(call);
        return () -> begin(call);
    }

    private void begin(Call call) {
        CompletionStage<?> stage = call.delivery.subscription().caller().begin(call.delivery);
        if (stage == null) {
            end(call);
            return;
        }
        var unused = stage.whenComplete((value, failure) -> {
            call.failure = failure instanceof CompletionException && failure.getCause() != null
                    ? requireNonNull(failure.getCause())
                    : failure;
            makeDue(call);
        });
    }

    private void conclude(Call call) {
        Delivery delivery = call.delivery;
        if (delivery.subscription()
                .caller()
                .conclude(delivery, call.failure, retries.isLast(delivery, call.failures))) {
            end(call);
            return;
        }
        synchronized (lock) {
            call.pausing = true;
        }
        facilities.platform().schedule(() -> makeDue(call), RetryPolicy.pauseAfter(call.failures++));
    }

    private void makeDue(Call call) {
        due.add(call);
        wake.run();
    }

    private void end(Call call) {
        synchronized (lock) {
            open.remove(call);
            Line line = call.line;
            if (line != null && line.parked != null) {
                ready.add(line);
            } else if (line != null) {
                lines.remove(line.key);
            }
        }
    }

    /** By its text where it has one, since a claim matches both {@code 7} and {@code "7"}. */
    private @Nullable Object keyOf(Delivery delivery) {
        EventKey key = options.orderBy();
        if (delivery.origin().insists()) {
            return CHAIN;
        }
        if (key == null) {
            return null;
        }
        BrokerEvent event = delivery.budgeted().event();
        String text = key.text(event);
        return text == null ? key.hash(event) : EventKey.hashOf(text);
    }
}

package io.belfry.impl.publishing;

import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.gossip.Coverage;
import io.belfry.impl.routing.Routing;
import io.belfry.runtime.internal.Platform;
import io.belfry.runtime.internal.SerialTask;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Keeps at-least-once events back, in order, while this member is still learning who listens. Each has its share of the
 * pending bytes, which bounds them. Safe for any thread.
 */
final class HeldEvents {
    /** A held event, with the actions that send or refuse it. {@code refuse} is given the cause. */
    record Held(BudgetedEvent budgeted, Consumer<Routing> send, Consumer<String> refuse) {}

    private final Platform platform;
    private final Supplier<Routing> routing;
    private final PendingPublishes pendingPublishes;
    private final SerialTask sending;
    private final Deque<Held> queue = new ArrayDeque<>();

    /** Falls only after an event has been sent, so that a publisher that reads zero cannot overtake that event. */
    private final AtomicInteger unsent = new AtomicInteger();

    /** The {@link Coverage#bindingsEpoch} under which the last event was sent. */
    private volatile long epoch;

    private boolean closed;

    HeldEvents(Platform platform, Supplier<Routing> routing, PendingPublishes pendingPublishes) {
        this.platform = platform;
        this.routing = routing;
        this.pendingPublishes = pendingPublishes;
        // On the listeners' threads, since sending may run an application's selector.
        this.sending = new SerialTask(platform.listeners(), this::send);
    }

    /** Whether a new event may be sent at once with this routing. If not, it must be {@linkplain #add added}. */
    boolean lets(Routing known) {
        return unsent.get() == 0 && mayGoOn(known);
    }

    void add(Held held) {
        boolean late;
        synchronized (this) {
            unsent.incrementAndGet();
            queue.add(held);
            late = closed;
        }
        if (late) {
            close();
        } else {
            sending.signal();
        }
    }

    void reconsider() {
        if (unsent.get() > 0) {
            sending.signal();
        }
    }

    void tick() {
        if (unsent.get() > 0) {
            long now = platform.nanoTime();
            refuse(
                    each -> now - each.budgeted().deadline() >= 0,
                    ("The deadline passed. " + routing.get().coverage().cause()).strip());
            sending.signal();
        }
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        refuse(each -> true, "The broker has stopped.");
    }

    private void send() {
        for (Routing known = routing.get(); mayGoOn(known); known = routing.get()) {
            Held next;
            synchronized (this) {
                next = queue.poll();
            }
            if (next == null) {
                return;
            }
            try {
                next.send().accept(known);
            } finally {
                unsent.decrementAndGet();
            }
        }
    }

    /** To keep a topic's order, events go to other bindings than before only once the earlier events have been appended or have failed. */
    private boolean mayGoOn(Routing known) {
        Coverage coverage = known.coverage();
        if (coverage.state() == Coverage.State.AWAITED) {
            return false;
        }
        if (coverage.bindingsEpoch() != epoch) {
            if (coverage.bindingsEpoch() != 0 && pendingPublishes.awaitsBinding()) {
                return false;
            }
            epoch = coverage.bindingsEpoch();
        }
        return true;
    }

    private void refuse(Predicate<Held> which, String cause) {
        List<Held> refused = new ArrayList<>();
        synchronized (this) {
            queue.removeIf(each -> which.test(each) && refused.add(each));
        }
        for (Held each : refused) {
            unsent.decrementAndGet();
            pendingPublishes.release(each.budgeted());
            each.refuse().accept(cause);
        }
    }
}

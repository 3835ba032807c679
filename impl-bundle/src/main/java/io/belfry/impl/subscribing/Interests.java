package io.belfry.impl.subscribing;

import static java.util.Objects.requireNonNull;

import io.belfry.api.InterestListener;
import io.belfry.impl.routing.RoutingTable;
import io.belfry.model.internal.EventKind;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.SerialTask;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This member's interest listeners. Safe for any thread. */
public final class Interests {
    private static final int MAX_WATCHES = 100_000;

    private final Facilities facilities;
    private final Supplier<RoutingTable> table;
    private final Set<Watch> watches = new LinkedHashSet<>();
    private final SerialTask review;

    public Interests(Facilities facilities, Supplier<RoutingTable> table) {
        this.facilities = facilities;
        this.table = table;
        this.review = new SerialTask(facilities.platform().listeners(), this::review);
    }

    /** The routing table has changed. */
    public void changed() {
        synchronized (this) {
            if (watches.isEmpty()) {
                return;
            }
        }
        review.signal();
    }

    TwoStepRegistration watch(EventKind kind, InterestListener listener, Consumer<TwoStepRegistration> onEnd) {
        Watch watch = new Watch(kind, requireNonNull(listener, "listener"), onEnd);
        synchronized (this) {
            if (watches.size() >= MAX_WATCHES) {
                throw new IllegalStateException("This member already has " + MAX_WATCHES + " interest listeners.");
            }
            watches.add(watch);
        }
        watch.telling.signal();
        return watch;
    }

    private synchronized List<Watch> snapshot() {
        return List.copyOf(watches);
    }

    private void review() {
        for (Watch watch : snapshot()) {
            if (watch.isSubscribed() != watch.told) {
                watch.telling.signal();
            }
        }
    }

    private final class Watch extends TwoStepRegistration {
        private final EventKind kind;
        private final SerialTask telling = new SerialTask(facilities.platform().listeners(), this::tell);
        private volatile @Nullable InterestListener listener;
        private volatile @Nullable Thread calling;
        private volatile boolean told;

        Watch(EventKind kind, InterestListener listener, Consumer<TwoStepRegistration> onEnd) {
            super(facilities.platform(), onEnd);
            this.kind = kind;
            this.listener = listener;
        }

        @Override
        void end() {
            listener = null;
            synchronized (Interests.this) {
                watches.remove(this);
            }
        }

        @Override
        boolean isCalledElsewhere() {
            Thread thread = calling;
            return thread != null && !thread.equals(Thread.currentThread());
        }

        private boolean isSubscribed() {
            return !table.get().route(kind).isEmpty();
        }

        /** Tells the listener of changes. It checks again after each call, since a concurrent review may have missed a change. */
        private void tell() {
            calling = Thread.currentThread();
            for (InterestListener current; (current = listener) != null && isSubscribed() != told; ) {
                boolean subscribed = !told;
                told = subscribed;
                try {
                    current.onInterest(subscribed);
                } catch (Throwable e) {
                    facilities
                            .warnings()
                            .warn("interest " + kind.name(), "An interest listener for " + kind.name() + " threw.", e);
                }
            }
            calling = null;
        }
    }
}

package io.belfry.tree.watching;

import io.belfry.impl.internal.ChangeRouter;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.runtime.internal.Platform;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.state.Backlog;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.WatchGroup;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/** Sends a group its unconfirmed data changes, for as long as this member leads. For the thread of the {@link BacklogDispatcher}. */
final class BacklogDelivery {
    /** Unconfirmed references. Few, since they count against the broker's pending bytes. */
    private static final int WINDOW = 256;

    /** The same with keys, of which many may wait for a claim or a handover. */
    private static final int KEYED_WINDOW = 2048;

    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long CONFIRM_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

    private record Settled(ChangeReference reference, boolean had, boolean byOwner) {}

    private final WatchGroup group;
    private final ChangeRouter router;
    private final ReplicatedLog log;
    private final Platform platform;
    private final Runnable wake;
    private final Queue<Settled> settled = new ConcurrentLinkedQueue<>();
    private final Queue<ChangeReference> unsent =
            new PriorityQueue<>(Comparator.comparingLong(ChangeReference::revision));

    /** By revision, how many references the group has yet to have. */
    private final NavigableMap<Long, Integer> open = new TreeMap<>();

    private final KeyOrder keys = new KeyOrder();
    private int underWay;

    /** The references of the last event taken that are still to be made. Until then the event counts as one more. */
    private Iterator<ChangeReference> unmade = Collections.emptyIterator();

    private long taken = -1;
    private long logged = -1;

    /** The revision of the initial event that the backlog began with, or -1. */
    private final long initial;

    private long sendAt;
    private long confirmAt;
    private CompletableFuture<?> confirming = CompletableFuture.completedFuture(0);

    BacklogDelivery(WatchGroup group, Backlog backlog, TreeContext context, Runnable wake) {
        this.initial = initialOf(backlog);
        this.group = group;
        this.router = context.broker().changes();
        this.log = context.log();
        this.platform = context.platform();
        this.sendAt = platform.nanoTime();
        this.confirmAt = sendAt;
        this.wake = wake;
    }

    /** Whether the group has lapsed and come back since, so that what was under way counts no more. */
    boolean isOutdatedBy(Backlog backlog) {
        long present = initialOf(backlog);
        return present >= 0 && present != initial;
    }

    /** Sends what is due. A change whose key has had no owner for {@code grace} goes to any instance, or it would hold up the rest for good. */
    void advance(Backlog backlog, String policy, Duration grace) {
        long now = platform.nanoTime();
        for (Settled each; (each = settled.poll()) != null; underWay--) {
            if (each.had()) {
                open.computeIfPresent(each.reference().revision(), (revision, left) -> left == 1 ? null : left - 1);
                keys.finish(each.reference(), each.byOwner(), now).ifPresent(unsent::add);
            } else {
                unsent.add(each.reference());
                sendAt = now + RETRY_NANOS;
            }
        }
        // The last leader's confirmation may have reached the log after this delivery began.
        open.headMap(backlog.confirmed(), true).clear();
        int window = WatchPolicies.isKeyed(policy) ? KEYED_WINDOW : WINDOW;
        while (now - sendAt >= 0 && underWay < window && (!unsent.isEmpty() || take(backlog, policy, now))) {
            ChangeReference reference = unsent.poll();
            if (reference != null && open.containsKey(reference.revision())) {
                send(
                        reference,
                        policy.startsWith(WatchPolicies.OWNER) && keys.waitedNanos(reference, now) >= grace.toNanos());
            } else if (reference != null) {
                keys.finish(reference, true, now).ifPresent(unsent::add);
            }
        }
        long done = open.isEmpty() ? taken : open.firstKey() - 1;
        if (done > logged && confirming.isDone() && now - confirmAt >= 0 && holdsAnyUpTo(backlog, done)) {
            logged = done;
            confirmAt = now + CONFIRM_NANOS;
            confirming = log.proposeIdempotent(new TreeCommand.Confirm(group, done).encode());
        }
    }

    private void send(ChangeReference reference, boolean toAnyone) {
        underWay++;
        router.hand(WatchPolicies.audienceOf(group), reference.toSend(toAnyone), had -> {
            settled.add(new Settled(reference, had, !toAnyone));
            wake.run();
        });
    }

    /** Makes the next reference, which may have to wait for its key's turn, and returns false if there is none. */
    private boolean take(Backlog backlog, String policy, long now) {
        if (keys.isFull()) {
            return false;
        }
        if (!unmade.hasNext() || !open.containsKey(taken)) {
            ChangeEvent event = backlog.after(taken);
            if (event == null) {
                unmade = Collections.emptyIterator();
                return false;
            }
            taken = event.revision();
            unmade = ChangeReference.forEvent(group.name(), policy, event);
            open.put(taken, 1);
        }
        ChangeReference reference = unmade.next();
        if (keys.admit(reference, now)) {
            unsent.add(reference);
        }
        if (unmade.hasNext()) {
            open.merge(taken, 1, Integer::sum);
        }
        return true;
    }

    private static boolean holdsAnyUpTo(Backlog backlog, long revision) {
        ChangeEvent first = backlog.first();
        return first != null && first.revision() <= revision;
    }

    private static long initialOf(Backlog backlog) {
        ChangeEvent first = backlog.first();
        return first != null && first.isInitial() ? first.revision() : -1;
    }
}

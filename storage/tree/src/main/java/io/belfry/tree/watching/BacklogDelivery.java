package io.belfry.tree.watching;

import io.belfry.impl.internal.ChangeRouter;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.runtime.internal.Platform;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.state.Backlog;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.WatchGroup;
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

    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long CONFIRM_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

    private record Settled(ChangeReference reference, boolean had) {}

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

    void advance(Backlog backlog, String policy) {
        long now = platform.nanoTime();
        for (Settled each; (each = settled.poll()) != null; underWay--) {
            if (each.had()) {
                open.computeIfPresent(each.reference().revision(), (revision, left) -> left == 1 ? null : left - 1);
            } else {
                unsent.add(each.reference());
                sendAt = now + RETRY_NANOS;
            }
        }
        // The last leader's confirmation may have reached the log after this delivery began.
        open.headMap(backlog.confirmed(), true).clear();
        while (now - sendAt >= 0 && underWay < WINDOW && (!unsent.isEmpty() || take(backlog, policy))) {
            ChangeReference reference = unsent.remove();
            if (open.containsKey(reference.revision())) {
                underWay++;
                router.hand(WatchPolicies.audienceOf(group), reference.toSend(), had -> {
                    settled.add(new Settled(reference, had));
                    wake.run();
                });
            }
        }
        long done = open.isEmpty() ? taken : open.firstKey() - 1;
        if (done > logged && confirming.isDone() && now - confirmAt >= 0 && holdsAnyUpTo(backlog, done)) {
            logged = done;
            confirmAt = now + CONFIRM_NANOS;
            confirming = log.proposeIdempotent(new TreeCommand.Confirm(group, done).encode());
        }
    }

    private boolean take(Backlog backlog, String policy) {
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
        unsent.add(unmade.next());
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

package io.belfry.topic.binding;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.QueueException.Reason;
import io.belfry.impl.internal.BindingRouter;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.push.PushSource;
import io.belfry.topic.routing.PushQueue;
import io.belfry.topic.state.Binding;
import io.belfry.topic.state.Topic;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a subscription on this member for each binding in the state. Safe for any thread. */
public final class BindingSubscriptions {
    private static final int MAX_WAITING = 1024;

    private record Wanted(String topic, boolean isPlaced, List<Binding> bindings, EventEntries form) {}

    /** A call that waits until the reachable members all have some bindings, or all have not. */
    private record Wait(
            List<String> groups, String type, boolean present, long deadline, CompletableFuture<Void> done) {}

    private final TopicProposer proposer;
    private final PushSource pushes;
    private final PushQueue queue;
    private final BindingRouter router;
    private final Executor callbacks;
    private final Runnable wake;
    private final AtomicBoolean stale = new AtomicBoolean(true);
    private final Queue<Wait> waits = new ArrayBlockingQueue<>(MAX_WAITING);

    // Guarded by this.
    private final Map<Long, BindingAppender> intakes = new HashMap<>();
    private BindingRouter.Bindings standing = BindingRouter.Bindings.MISSING;
    private boolean known;
    private boolean closed;

    /** Makes one that calls {@code wake} to have {@link #step} run soon. */
    public BindingSubscriptions(
            TopicProposer proposer,
            PushSource pushes,
            PushQueue queue,
            BindingRouter router,
            Executor callbacks,
            Runnable wake) {
        this.callbacks = callbacks;
        this.pushes = pushes;
        this.queue = queue;
        this.wake = wake;
        this.proposer = proposer;
        this.router = router;
        router.report(standing);
    }

    /** Takes no lock. */
    public void onTopics() {
        stale.set(true);
    }

    /** Updates the subscriptions from the state, if the replica is ready: one that is loading shows bindings that ended long ago. */
    public synchronized void settle() {
        if (closed) {
            return;
        }
        boolean current = proposer.log().isReady() && (!stale.getAndSet(false) || follow());
        // A blank member knows nothing of the cluster that it may yet join.
        known = current ? !proposer.log().isBlank() : known;
        if (current) {
            standing = BindingRouter.Bindings.CURRENT;
        } else {
            standing = known ? BindingRouter.Bindings.STALE : BindingRouter.Bindings.MISSING;
        }
        router.report(standing);
    }

    /** Whether this member's replica has a binding, which its events then reach here or through a deputy. */
    public boolean follows(String topic, Binding wanted) {
        boolean stored = proposer.machine()
                .look(state -> Stream.ofNullable(state.find(topic))
                        .flatMap(found -> found.bindings().stream())
                        .anyMatch(wanted::isSameAs));
        if (stored) {
            settle();
        }
        return stored;
    }

    /** Returns whether it waits for the replica or for other members. For one thread. */
    public synchronized boolean step() {
        settle();
        waits.removeIf(this::ends);
        return standing != BindingRouter.Bindings.CURRENT || !waits.isEmpty();
    }

    public synchronized void close() {
        closed = true;
        router.report(BindingRouter.Bindings.NONE);
        keepOnly(Map.of());
        for (Wait wait; (wait = waits.poll()) != null; ) {
            fail(wait, "this member's topics have stopped");
        }
    }

    /** Completes once every reachable member has these bindings of a topic, or has ended them. */
    public synchronized CompletableFuture<Void> await(String topic, long[] ids, String type, boolean present) {
        Wait wait = new Wait(
                Arrays.stream(ids)
                        .mapToObj(id -> BindingAppender.groupOf(topic, id))
                        .toList(),
                type,
                present,
                proposer.platform().nanoTime() + proposer.deadline().toNanos(),
                new CompletableFuture<>());
        if (closed || !waits.offer(wait)) {
            fail(wait, "this member cannot wait for the others now");
        }
        wake.run();
        return wait.done();
    }

    /** Returns false, and changes nothing, if the replica was loaded anew meanwhile. */
    private boolean follow() {
        long loads = proposer.machine().loads();
        Map<Long, Wanted> wanted = proposer.machine()
                .look(state -> state.indexes().bound().stream()
                        .collect(Collectors.toMap(
                                Topic::incarnation,
                                topic -> new Wanted(
                                        topic.name(),
                                        topic.isPlaced(),
                                        topic.bindings(),
                                        EventEntries.of(topic.settings())))));
        if (!proposer.log().isReady() || proposer.machine().loads() != loads) {
            stale.set(true);
            return false;
        }
        wanted.forEach((incarnation, each) -> intakes.computeIfAbsent(
                        incarnation,
                        unused -> new BindingAppender(
                                proposer,
                                pushes,
                                each.isPlaced() ? queue : null,
                                router.tap(),
                                each.topic(),
                                incarnation))
                .add(each.bindings(), each.form()));
        keepOnly(wanted);
        return true;
    }

    private void keepOnly(Map<Long, Wanted> wanted) {
        intakes.forEach((incarnation, intake) -> {
            Wanted kept = wanted.get(incarnation);
            intake.keepOnly(kept == null ? List.of() : kept.bindings());
        });
        intakes.keySet().retainAll(wanted.keySet());
    }

    private boolean ends(Wait wait) {
        Set<String> lagging = new TreeSet<>();
        for (String group : wait.groups()) {
            router.presence(group, wait.type()).forEach((member, has) -> {
                if (has != wait.present()) {
                    lagging.add(member);
                }
            });
        }
        if (lagging.isEmpty()) {
            callbacks.execute(() -> wait.done().complete(null));
        } else if (proposer.platform().nanoTime() - wait.deadline() >= 0) {
            fail(wait, String.join(" and ", lagging) + " did not follow it in time. Look at belfry:shards there");
        } else {
            return false;
        }
        return true;
    }

    private void fail(Wait wait, String why) {
        var failure = new QueueException(Reason.UNKNOWN, "The change of bindings is stored, but " + why + ".");
        callbacks.execute(() -> wait.done().completeExceptionally(failure));
    }
}

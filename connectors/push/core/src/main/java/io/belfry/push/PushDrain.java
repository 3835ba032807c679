package io.belfry.push;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.belfry.api.Registration;
import io.belfry.api.queue.Message;
import io.belfry.push.endpoint.PushDestination;
import io.belfry.spi.push.Pusher;
import io.belfry.topic.internal.PushedTopics;
import io.belfry.topic.internal.PushedTopics.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pushes the topics that this member is assigned. Its own thread never waits for an endpoint or the log: it follows the
 * topics, hands out turns and keeps the time limits. Safe for any thread.
 */
public final class PushDrain implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PushDrain.class);

    private static final long TICK_NANOS = MILLISECONDS.toNanos(50);

    /** The tick of a member that pushes nothing. */
    private static final long REST_NANOS = MILLISECONDS.toNanos(500);

    private static final long PARTING_NANOS = SECONDS.toNanos(2);

    /** What decides where a topic may be pushed, beside its own attributes. */
    record Surroundings(PushSettings settings, Map<String, Pusher> pushers) {
        PushDestination destinationOf(Map<String, String> attributes) {
            return PushDestination.of(Retries.others(attributes), pushers, settings.allowed());
        }
    }

    private record Waiting(TopicPusher topicPusher, Topic topic, long nanos) {}

    private final PushedTopics topics;
    private final ExecutorService turns = PushThreads.asNeeded("belfry-push-turn");
    private final ExecutorService writer = PushThreads.atMost(1, "belfry-push-ledger");
    private final ExecutorService closer = PushThreads.atMost(4, "belfry-push-close");
    private final LinkPool lines = new LinkPool(closer);
    private final PushQuotas shares = new PushQuotas();

    /** Limits concurrent reads: each may end with an entry of 1 MiB, before its turn has claimed the quota for large batches. */
    private final Semaphore readers = new Semaphore(4);

    private final Map<String, Assignment> assignments = new HashMap<>();
    private final Thread thread = PushThreads.named("belfry-push").newThread(this::run);
    private final Registration registration;

    private volatile Surroundings wanted;
    private volatile Surroundings applied;
    private volatile boolean closed;

    /** Starts it. Of several pushers for a scheme, the first is used. */
    public PushDrain(PushedTopics topics, PushSettings settings, List<Pusher> pushers) {
        this.topics = topics;
        wanted = new Surroundings(settings, byScheme(pushers));
        applied = wanted;
        registration = topics.attach(new PushedTopics.Drain() {
            @Override
            public void check(Map<String, String> attributes) {
                Retries.of(attributes);
                wanted.destinationOf(attributes).checkFiles();
            }

            @Override
            public void check(Map<String, String> attributes, List<Message> messages) {
                PushDestination destination;
                try {
                    destination = wanted.destinationOf(attributes);
                } catch (IllegalArgumentException blocked) {
                    // Such a topic keeps its messages until an operator has mended it.
                    return;
                }
                destination.check(messages);
            }

            @Override
            public void wake() {
                LockSupport.unpark(thread);
            }
        });
        thread.start();
    }

    /** Returns once nothing more is sent under the old settings, and the links of pushers that have gone are closed. */
    public synchronized void configure(PushSettings settings, List<Pusher> pushers) {
        Surroundings next = new Surroundings(settings, byScheme(pushers));
        wanted = next;
        wake();
        awaitBriefly(() -> applied.equals(next)
                && !lines.any(destination -> !next.pushers().containsValue(destination.pusher())));
    }

    private static Map<String, Pusher> byScheme(List<Pusher> pushers) {
        Map<String, Pusher> byScheme = new HashMap<>();
        pushers.forEach(pusher -> pusher.schemes().keySet().forEach(scheme -> byScheme.putIfAbsent(scheme, pusher)));
        return Map.copyOf(byScheme);
    }

    private void run() {
        String lastFault = "";
        while (!closed) {
            long start = System.nanoTime();
            try {
                follow(topics.assigned());
                dispatch(start);
            } catch (RuntimeException | Error e) {
                if (!e.toString().equals(lastFault)) {
                    lastFault = e.toString();
                    LOG.error("Pushing has stalled, and is tried again.", e);
                }
            }
            rest(System.nanoTime() - start);
        }
        part();
    }

    /** Sleeps between passes. Each pass looks at every topic, so a minimum sleep stops constant appends from keeping this thread busy. */
    private void rest(long worked) {
        long start = System.nanoTime();
        long least = Math.min(3 * worked, TICK_NANOS);
        LockSupport.parkNanos(assignments.isEmpty() && !lines.any(destination -> true) ? REST_NANOS : TICK_NANOS);
        for (long left; (left = least - (System.nanoTime() - start)) > 0; ) {
            LockSupport.parkNanos(left);
        }
    }

    private void follow(List<Topic> assigned) {
        Surroundings now = wanted;
        boolean changed = !now.equals(applied);
        Map<String, Assignment> gone = new HashMap<>(assignments);
        for (Topic topic : assigned) {
            String name = topic.shard() + "/" + topic.name();
            Assignment assignment = gone.remove(name);
            if (assignment == null || assignment.topic().incarnation() != topic.incarnation()) {
                if (assignment != null) {
                    assignment.stop();
                }
                assignment = new Assignment(this, topics, writer, topic);
                assignments.put(name, assignment);
            }
            assignment.update(topic, now, changed);
        }
        gone.forEach((name, assignment) -> {
            assignment.close();
            assignments.remove(name);
        });
        applied = now;
    }

    private void dispatch(long now) {
        Set<PushDestination> needed = new HashSet<>();
        List<Waiting> due = new ArrayList<>();
        for (Assignment assignment : assignments.values()) {
            assignment.flush();
            for (TopicPusher topicPusher : assignment.pushers()) {
                needed.add(topicPusher.destination());
                if (topicPusher.isDue(assignment.topic(), now)) {
                    due.add(new Waiting(topicPusher, assignment.topic(), topicPusher.waited(now)));
                }
            }
        }
        lines.sweep(now, needed::contains);
        due.sort(Comparator.comparingLong(Waiting::nanos).reversed());
        for (Waiting next : due) {
            List<PushQuotas.Claim> claims = next.topicPusher().claims();
            if (shares.take(claims)) {
                Runnable turn = next.topicPusher().begin(next.topic(), now);
                turns.execute(() -> {
                    try {
                        turn.run();
                    } finally {
                        shares.giveBack(claims);
                        wake();
                    }
                });
            }
        }
    }

    /** Shuts down, first confirming what was delivered, so that an orderly stop causes as few repeats as possible. */
    private void part() {
        assignments.values().forEach(Assignment::stop);
        awaitBriefly(() -> {
            lines.sweep(System.nanoTime(), destination -> false);
            return !lines.any(destination -> true);
        });
        CompletableFuture<?> confirmed = CompletableFuture.allOf(assignments.values().stream()
                .flatMap(Assignment::confirm)
                .map(CompletionStage::toCompletableFuture)
                .toArray(CompletableFuture<?>[]::new));
        awaitBriefly(confirmed::isDone);
        List.of(turns, writer, closer).forEach(ExecutorService::shutdown);
    }

    private static void awaitBriefly(BooleanSupplier done) {
        long end = System.nanoTime() + PARTING_NANOS;
        while (!done.getAsBoolean() && System.nanoTime() - end < 0) {
            LockSupport.parkNanos(MILLISECONDS.toNanos(2));
        }
    }

    @Override
    public void close() {
        registration.close();
        closed = true;
        wake();
        try {
            thread.join(SECONDS.toMillis(5));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    PushedTopics.Batch read(Topic topic, PushedTopics.Query query) {
        readers.acquireUninterruptibly();
        try {
            return topics.read(topic, query);
        } finally {
            readers.release();
        }
    }

    LinkPool lines() {
        return lines;
    }

    Duration timeout() {
        return wanted.settings().timeout();
    }

    /** Has the drain's thread look for work. */
    void wake() {
        LockSupport.unpark(thread);
    }
}

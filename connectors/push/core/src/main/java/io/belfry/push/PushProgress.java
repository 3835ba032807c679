package io.belfry.push;

import io.belfry.topic.internal.PushedTopics;
import io.belfry.topic.internal.PushedTopics.State;
import io.belfry.topic.internal.PushedTopics.Surrender;
import io.belfry.topic.internal.PushedTopics.Topic;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tracks one topic's delivered position and state, and writes both to the log. Sending does not wait for that: one write is open at a time,
 * and the next covers all that happened meanwhile. Safe for any thread.
 */
final class PushProgress {
    private static final Logger LOG = LoggerFactory.getLogger(PushProgress.class);
    private static final Duration AFTER_A_FAILED_WRITE = Duration.ofMillis(500);

    private final PushedTopics topics;
    private final Topic topic;
    private final Executor writer;

    private long delivered;
    private long surrendered;
    private long confirmed;
    private State state = State.PUSHING;
    private String error = "";
    private long changes;
    private long reported;
    private boolean writing;
    private boolean closed;
    private long notBefore = System.nanoTime();

    PushProgress(PushedTopics topics, Topic topic, Executor writer) {
        this.topics = topics;
        this.topic = topic;
        this.writer = writer;
    }

    /** The last position that needs no more sending. */
    synchronized long done() {
        return Math.max(delivered, surrendered);
    }

    synchronized void delivered(long position) {
        delivered = Math.max(delivered, position);
        flush();
    }

    /** Nothing later may be sent until this completes, since confirming it would count these entries as delivered. */
    CompletionStage<Void> giveUp(long position, Surrender why) {
        return confirm()
                .thenComposeAsync(earlier -> topics.giveUp(topic, position, why), writer)
                .thenRun(() -> surrendered(position));
    }

    private synchronized void surrendered(long position) {
        surrendered = Math.max(surrendered, position);
    }

    /** Has the state written even if it is the same, since the log forgets it when attributes are set. */
    synchronized void restart(State first, String firstError) {
        error = "";
        changes++;
        report(first, firstError);
    }

    /** With an empty error, the last one stays. */
    synchronized void report(State now, String failure) {
        boolean news = !failure.isEmpty() && !failure.equals(error);
        if (news) {
            error = failure;
            LOG.warn("The topic {} could not be pushed: {}", topic.name(), failure);
        }
        if (news || now != state) {
            state = now;
            changes++;
        }
        flush();
    }

    /** Stops reporting the state, which is now the next leader's job. Deliveries are still confirmed. */
    synchronized void close() {
        closed = true;
    }

    /** Starts a write, if one is needed and none is open. */
    synchronized void flush() {
        if (!writing
                && (delivered > confirmed || (changes > reported && !closed))
                && System.nanoTime() - notBefore >= 0) {
            writing = true;
            writer.execute(() -> confirm()
                    .thenCombine(publish(), (first, second) -> true)
                    .whenComplete((nothing, failure) -> written(failure == null)));
        }
    }

    private synchronized void written(boolean well) {
        writing = false;
        if (!well) {
            notBefore = System.nanoTime() + AFTER_A_FAILED_WRITE.toNanos();
        }
        flush();
    }

    /** Completes once the log has what was delivered before the call. */
    CompletionStage<Void> confirm() {
        long position;
        synchronized (this) {
            position = delivered;
            if (position <= confirmed) {
                return CompletableFuture.completedFuture(null);
            }
        }
        return staged(() -> topics.confirm(topic, position)).thenRun(() -> {
            synchronized (this) {
                confirmed = Math.max(confirmed, position);
            }
        });
    }

    private CompletionStage<Void> publish() {
        long change;
        State current;
        String last;
        synchronized (this) {
            change = changes;
            current = state;
            last = error;
            if (change == reported || closed) {
                return CompletableFuture.completedFuture(null);
            }
        }
        return staged(() -> topics.report(topic, current, last)).thenRun(() -> {
            synchronized (this) {
                reported = change;
            }
        });
    }

    private static CompletionStage<Void> staged(Supplier<CompletionStage<Void>> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}

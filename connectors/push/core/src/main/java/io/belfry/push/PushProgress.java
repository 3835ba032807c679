package io.belfry.push;

import io.belfry.topic.internal.PushedTopics;
import io.belfry.topic.internal.PushedTopics.Surrender;
import io.belfry.topic.internal.PushedTopics.Topic;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** Has the log delete what one lane has delivered. Sending does not wait for that. Safe for any thread. */
final class PushProgress {
    /** How far sending may be ahead of the log. */
    private static final int AHEAD = 16_384;

    private final PushedTopics topics;
    private final Topic topic;
    private final Executor thread;
    private final Runnable wake;
    private final LogWriter writer;

    /** The positions that were delivered, and that the log may still have. */
    private final Set<Long> unconfirmed = new TreeSet<>();

    /** Makes one that calls {@code wake} when the log has caught up. */
    PushProgress(PushedTopics topics, Topic topic, Executor thread, Runnable wake) {
        this.topics = topics;
        this.topic = topic;
        this.thread = thread;
        this.wake = wake;
        writer = new LogWriter(thread, () -> !isConfirmed(), this::confirm);
    }

    /** Whether a read from the oldest entry would find none that was delivered. */
    synchronized boolean isConfirmed() {
        return unconfirmed.isEmpty();
    }

    synchronized boolean hasRoom() {
        return unconfirmed.size() < AHEAD;
    }

    void delivered(List<Long> positions) {
        synchronized (this) {
            unconfirmed.addAll(positions);
        }
        flush();
    }

    /** Nothing later may be sent until this completes, since confirming it would count these entries as delivered. */
    CompletionStage<Void> giveUp(List<Long> positions, Surrender why) {
        return confirm().thenComposeAsync(earlier -> topics.giveUp(topic, positions, why), thread);
    }

    void flush() {
        writer.flush();
    }

    /** Completes once the log has what was delivered before the call. */
    CompletionStage<Void> confirm() {
        List<Long> positions;
        synchronized (this) {
            positions = List.copyOf(unconfirmed);
        }
        if (positions.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        return LogWriter.staged(() -> topics.confirm(topic, positions)).thenRun(() -> {
            synchronized (this) {
                positions.forEach(unconfirmed::remove);
            }
            wake.run();
        });
    }
}

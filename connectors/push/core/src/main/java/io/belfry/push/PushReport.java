package io.belfry.push;

import io.belfry.topic.internal.PushedTopics;
import io.belfry.topic.internal.PushedTopics.State;
import io.belfry.topic.internal.PushedTopics.Topic;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes one consumer's state to the log: the worst of its lanes'. Safe for any thread. */
final class PushReport {
    private static final Logger LOG = LoggerFactory.getLogger(PushReport.class);

    private final PushedTopics topics;
    private final Topic topic;
    private final LogWriter writer;
    private final Map<Integer, State> lanes = new HashMap<>();
    private State state = State.PUSHING;
    private String error = "";
    private long changes;
    private long reported;
    private boolean closed;

    PushReport(PushedTopics topics, Topic topic, Executor thread) {
        this.topics = topics;
        this.topic = topic;
        writer = new LogWriter(thread, this::isBehind, this::publish);
    }

    /** Has the state written even if it is the same, since the log forgets it when attributes are set. */
    synchronized void restart(State first, String firstError) {
        lanes.clear();
        error = "";
        changes++;
        report(0, first, firstError);
    }

    /** With an empty error, the last one stays. */
    synchronized void report(int lane, State now, String failure) {
        boolean news = !failure.isEmpty() && !failure.equals(error);
        if (news) {
            error = failure;
            LOG.warn(
                    "The {} {} could not be pushed: {}",
                    topic.name().equals(topic.topic()) ? "topic" : "consumer",
                    topic.name(),
                    failure);
        }
        State worst = lanes.put(lane, now) == now ? state : Collections.max(lanes.values());
        if (news || worst != state) {
            state = worst;
            changes++;
        }
        flush();
    }

    /** Stops reporting, which is now the next leader's job. */
    synchronized void close() {
        closed = true;
    }

    void flush() {
        writer.flush();
    }

    private synchronized boolean isBehind() {
        return changes > reported && !closed;
    }

    private CompletionStage<Void> publish() {
        long change;
        State current;
        String last;
        synchronized (this) {
            if (!isBehind()) {
                return CompletableFuture.completedFuture(null);
            }
            change = changes;
            current = state;
            last = error;
        }
        return topics.report(topic, current, last).thenRun(() -> {
            synchronized (this) {
                reported = change;
            }
        });
    }
}

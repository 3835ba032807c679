package io.belfry.topic.reading;

import io.belfry.api.queue.QueueException;
import io.belfry.runtime.internal.Platform;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicMachine;
import io.belfry.topic.state.TopicsState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Calls that wait for something to become true of a topic on this replica. They hold no thread. The machine's lock guards it. */
public final class StateWaits implements TopicsState.Observer {
    private static final int MOST = 50_000;

    private record Wait(Predicate<TopicsState> condition, long deadline, CompletableFuture<Boolean> outcome) {}

    private final TopicMachine machine;
    private final Platform platform;
    private final Executor callbacks;
    private final Map<String, List<Wait>> byTopic = new HashMap<>();
    private int count;
    private boolean closed;

    public StateWaits(TopicMachine machine, Platform platform, Executor callbacks) {
        this.machine = machine;
        this.platform = platform;
        this.callbacks = callbacks;
    }

    /** The stage says whether the condition came to hold in time. It may end as much later as {@link #step} comes. */
    public CompletableFuture<Boolean> await(String topic, Predicate<TopicsState> condition, long millis) {
        return machine.look(state -> {
            boolean holds = condition.test(state);
            if (holds || millis <= 0) {
                return CompletableFuture.completedFuture(holds);
            }
            if (closed || count >= MOST) {
                return CompletableFuture.failedFuture(new QueueException(
                        QueueException.Reason.UNAVAILABLE,
                        closed ? "The topics have stopped." : "Too many calls wait on this replica."));
            }
            Wait wait = new Wait(
                    condition, platform.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis), new CompletableFuture<>());
            byTopic.computeIfAbsent(topic, unused -> new ArrayList<>(1)).add(wait);
            count++;
            return wait.outcome();
        });
    }

    /** Ends those whose time is up, and those that a snapshot has made true. */
    public void step() {
        machine.look(state -> byTopic.values().removeIf(waits -> review(waits, state)));
    }

    public void close() {
        synchronized (machine) {
            closed = true;
            step();
        }
    }

    @Override
    public void onEntries(Topic topic) {
        onRerouted(topic.name());
    }

    @Override
    public void onDeleted(String topic) {
        onRerouted(topic);
    }

    @Override
    public void onRerouted(String topic) {
        List<Wait> waits = byTopic.get(topic);
        if (waits != null && machine.look(state -> review(waits, state))) {
            byTopic.remove(topic);
        }
    }

    /** Returns whether none is left. */
    private boolean review(List<Wait> waits, TopicsState state) {
        long now = platform.nanoTime();
        waits.removeIf(wait -> {
            boolean holds = wait.condition().test(state);
            boolean ends = holds || closed || now - wait.deadline() >= 0;
            if (ends) {
                count--;
                callbacks.execute(() -> wait.outcome().complete(holds));
            }
            return ends;
        });
        return waits.isEmpty();
    }
}

package io.belfry.push;

import io.belfry.push.endpoint.PushDestination;
import io.belfry.topic.internal.PushedTopics;
import io.belfry.topic.internal.PushedTopics.State;
import io.belfry.topic.internal.PushedTopics.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A consumer that this member pushes. Its lanes' progress outlives their TopicPushers, so that a change resends nothing. For one thread. */
final class Assignment {
    private final PushDrain drain;
    private final PushReport report;
    private final Supplier<PushProgress> newProgress;
    private final List<PushProgress> progress = new ArrayList<>(1);
    private final List<TopicPusher> pushers = new ArrayList<>(1);
    private Topic topic;

    /** Null while its attributes or endpoint are refused. */
    private @Nullable PushDestination destination;

    private boolean judged;

    Assignment(PushDrain drain, PushedTopics topics, Executor writer, Topic topic) {
        this.drain = drain;
        this.topic = topic;
        report = new PushReport(topics, topic, writer);
        newProgress = () -> new PushProgress(topics, topic, writer, drain::wake);
    }

    Topic topic() {
        return topic;
    }

    /** One for each lane; none while its attributes or endpoint are refused. */
    List<TopicPusher> pushers() {
        return pushers;
    }

    /** Replaces the pushers if the attributes have changed, or if a change of the protocols or the allow-list affects them. */
    void update(Topic current, PushDrain.Surroundings surroundings, boolean surroundingsChanged) {
        boolean same = judged && current.attributes().equals(topic.attributes());
        topic = current;
        judged = true;
        if (!same || surroundingsChanged) {
            judge(surroundings, same);
        }
        PushDestination to = destination;
        for (int lane = pushers.size(); to != null && lane < topic.newest().size(); lane++) {
            if (lane == progress.size()) {
                progress.add(newProgress.get());
            }
            pushers.add(new TopicPusher(drain, lane, progress.get(lane), report, to, Retries.of(topic.attributes())));
        }
    }

    /** Starts the writes to the log that are due. */
    void flush() {
        report.flush();
        progress.forEach(PushProgress::flush);
    }

    /** Has the log delete what was delivered, with a stage for each lane. */
    Stream<CompletionStage<Void>> confirm() {
        return progress.stream().map(PushProgress::confirm);
    }

    void stop() {
        pushers.forEach(TopicPusher::stop);
        pushers.clear();
        destination = null;
    }

    /** Deliveries are still confirmed. */
    void close() {
        stop();
        report.close();
    }

    private void judge(PushDrain.Surroundings surroundings, boolean sameAttributes) {
        try {
            PushDestination next = surroundings.destinationOf(topic.attributes());
            Retries.of(topic.attributes());
            if (!sameAttributes || !Objects.equals(next, destination)) {
                stop();
                destination = next;
                report.restart(State.PUSHING, "");
            }
        } catch (IllegalArgumentException e) {
            boolean wasBlocked = sameAttributes && destination == null;
            stop();
            if (wasBlocked) {
                report.report(0, State.BLOCKED, String.valueOf(e.getMessage()));
            } else {
                report.restart(State.BLOCKED, String.valueOf(e.getMessage()));
            }
        }
    }
}

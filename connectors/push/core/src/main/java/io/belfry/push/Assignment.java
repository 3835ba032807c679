package io.belfry.push;

import io.belfry.push.endpoint.PushDestination;
import io.belfry.topic.internal.PushedTopics.State;
import io.belfry.topic.internal.PushedTopics.Topic;
import org.jspecify.annotations.Nullable;

/** A topic that this member pushes. Its progress outlives each TopicPusher, so that a change resends nothing. For one thread. */
final class Assignment {
    private final PushDrain drain;
    private final PushProgress pushProgress;
    private Topic topic;
    private @Nullable TopicPusher topicPusher;
    private boolean judged;

    Assignment(PushDrain drain, PushProgress pushProgress, Topic topic) {
        this.drain = drain;
        this.pushProgress = pushProgress;
        this.topic = topic;
    }

    Topic topic() {
        return topic;
    }

    PushProgress pushProgress() {
        return pushProgress;
    }

    /** The topic's pusher, or null while its attributes or endpoint are refused. */
    @Nullable
    TopicPusher topicPusher() {
        return topicPusher;
    }

    /** Replaces the TopicPusher if the attributes have changed, or if a change of the pushers or the allow-list affects it. */
    void update(Topic current, PushDrain.Surroundings surroundings, boolean surroundingsChanged) {
        boolean same = judged && current.attributes().equals(topic.attributes());
        topic = current;
        judged = true;
        if (same && !surroundingsChanged) {
            return;
        }
        try {
            PushDestination destination = surroundings.destinationOf(current.attributes());
            if (!same || topicPusher == null || !topicPusher.destination().equals(destination)) {
                stop();
                topicPusher = new TopicPusher(drain, pushProgress, destination, Retries.of(current.attributes()));
                pushProgress.restart(State.PUSHING, "");
            }
        } catch (IllegalArgumentException e) {
            stop();
            if (same) {
                pushProgress.report(State.BLOCKED, String.valueOf(e.getMessage()));
            } else {
                pushProgress.restart(State.BLOCKED, String.valueOf(e.getMessage()));
            }
        }
    }

    void stop() {
        if (topicPusher != null) {
            topicPusher.stop();
            topicPusher = null;
        }
    }
}

package io.belfry.push;

import io.belfry.push.endpoint.AllowList;
import io.belfry.push.endpoint.PushDestination;
import io.belfry.spi.push.Pusher;
import io.belfry.topic.internal.PushedTopics.State;
import io.belfry.topic.internal.PushedTopics.Topic;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A topic that this member pushes. Its progress outlives each TopicPusher, so that a change resends nothing. For one thread. */
final class Assignment {
    private final TopicPusher.Track track;
    private final PushProgress ledger;
    private Topic topic;
    private @Nullable TopicPusher lane;
    private boolean judged;

    Assignment(TopicPusher.Track track, PushProgress ledger, Topic topic) {
        this.track = track;
        this.ledger = ledger;
        this.topic = topic;
    }

    Topic topic() {
        return topic;
    }

    PushProgress ledger() {
        return ledger;
    }

    /** The topic's pusher, or null while its attributes or endpoint are refused. */
    @Nullable
    TopicPusher lane() {
        return lane;
    }

    /** Replaces the TopicPusher if the attributes have changed, or if a change of the pushers or the allow-list affects it. */
    void update(Topic current, Map<String, Pusher> pushers, AllowList allowed, boolean surroundingsChanged) {
        boolean same = judged && current.attributes().equals(topic.attributes());
        topic = current;
        judged = true;
        if (same && !surroundingsChanged) {
            return;
        }
        try {
            PushDestination destination = PushDestination.of(Retries.others(current.attributes()), pushers, allowed);
            if (!same || lane == null || !lane.destination().equals(destination)) {
                stop();
                lane = new TopicPusher(track, ledger, destination, Retries.of(current.attributes()));
                ledger.restart(State.PUSHING, "");
            }
        } catch (IllegalArgumentException e) {
            stop();
            if (same) {
                ledger.report(State.BLOCKED, String.valueOf(e.getMessage()));
            } else {
                ledger.restart(State.BLOCKED, String.valueOf(e.getMessage()));
            }
        }
    }

    void stop() {
        if (lane != null) {
            lane.stop();
            lane = null;
        }
    }
}

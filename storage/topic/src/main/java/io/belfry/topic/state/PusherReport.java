package io.belfry.topic.state;

import io.belfry.api.queue.TopicView;
import java.util.Optional;

/** What the leader last said of a pusher. */
public record PusherReport(String state, String error) implements TopicView.Pusher {
    static final PusherReport STARTING = new PusherReport("starting", "");

    @Override
    public Optional<String> lastError() {
        return Optional.of(error).filter(text -> !text.isEmpty());
    }
}

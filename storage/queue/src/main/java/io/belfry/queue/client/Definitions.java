package io.belfry.queue.client;

import io.belfry.api.queue.TopicAttributes;
import io.belfry.queue.state.Command;
import io.belfry.queue.state.QueueState;
import io.belfry.queue.state.Topic;
import io.belfry.queue.state.TopicCommands;
import io.belfry.queue.state.TopicSettings;
import java.security.SecureRandom;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Creates topics and changes their attributes. It reads them, checks the whole, and starts over if another was faster. */
public record Definitions(Log log, PushDesk desk) {
    private static final int SECRET_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private record Known(long incarnation, long version, Map<String, String> attributes) {}

    /** Completes once this member's replica has it. */
    CompletableFuture<Void> define(String name, Map<String, String> changes, boolean mayCreate) {
        return log.latest(state -> known(state, name, changes, mayCreate))
                .thenCompose(known -> log.submitAndFollow(command(name, known, changes)))
                .thenCompose(done ->
                        done[0] == 1 ? CompletableFuture.completedFuture(null) : define(name, changes, mayCreate));
    }

    private static Known known(QueueState state, String name, Map<String, String> changes, boolean mayCreate) {
        Topic topic = mayCreate ? state.find(name) : state.require(name);
        String deadLetters = Attributes.topicIn(changes.getOrDefault(TopicAttributes.DEAD_LETTER_TOPIC, ""));
        if (deadLetters.equals(name)) {
            throw Checks.invalid("The topic " + name + " cannot be its own dead-letter topic.");
        }
        if (!deadLetters.isEmpty() && state.find(deadLetters) == null) {
            throw Checks.invalid(
                    "There is no topic " + Checks.shown(deadLetters) + " to take the dead letters. Create it first.");
        }
        return topic == null
                ? new Known(0, 0, Map.of())
                : new Known(
                        topic.incarnation(), topic.version(), topic.settings().attributes());
    }

    private Command command(String name, Known known, Map<String, String> changes) {
        TopicSettings settings = Attributes.merge(known.attributes(), changes);
        if (settings.isPushed() && changes.keySet().stream().anyMatch(Attributes::isForPusher)) {
            desk.check(Attributes.forPusher(settings));
        }
        byte[] secret = new byte[SECRET_BYTES];
        RANDOM.nextBytes(secret);
        return new TopicCommands.Define(
                name, known.incarnation(), known.version(), RANDOM.nextLong(), secret, settings);
    }
}

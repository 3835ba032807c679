package io.belfry.topic;

import io.belfry.api.queue.TopicAttributes;
import io.belfry.topic.access.AttributeRules;
import io.belfry.topic.access.TopicChecks;
import io.belfry.topic.access.TopicProposer;
import io.belfry.topic.push.PushSource;
import io.belfry.topic.state.DefinitionCommands;
import io.belfry.topic.state.Topic;
import io.belfry.topic.state.TopicCommand;
import io.belfry.topic.state.TopicSettings;
import io.belfry.topic.state.TopicsState;
import java.security.SecureRandom;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Creates topics and changes their attributes. It validates the merged attributes, and retries after a concurrent change. */
public record TopicDefiner(TopicProposer proposer, PushSource pushes) {
    private static final int SECRET_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private record Known(long incarnation, long version, Map<String, String> attributes) {}

    /** Completes once this member's replica has it. */
    CompletableFuture<Void> define(String name, Map<String, String> changes, boolean mayCreate) {
        return proposer.latest(state -> known(state, name, changes, mayCreate))
                .thenCompose(known -> proposer.submitAndApply(command(name, known, changes)))
                .thenCompose(done ->
                        done[0] == 1 ? CompletableFuture.completedFuture(null) : define(name, changes, mayCreate));
    }

    private static Known known(TopicsState state, String name, Map<String, String> changes, boolean mayCreate) {
        Topic topic = mayCreate ? state.find(name) : state.require(name);
        String deadLetters = AttributeRules.topicIn(changes.getOrDefault(TopicAttributes.DEAD_LETTER_TOPIC, ""));
        if (deadLetters.equals(name)) {
            throw TopicChecks.invalid("The topic " + name + " cannot be its own dead-letter topic.");
        }
        if (!deadLetters.isEmpty() && state.find(deadLetters) == null) {
            throw TopicChecks.invalid("There is no topic " + TopicChecks.shown(deadLetters)
                    + " to take the dead letters. Create it first.");
        }
        return topic == null
                ? new Known(0, 0, Map.of())
                : new Known(
                        topic.incarnation(), topic.version(), topic.settings().attributes());
    }

    private TopicCommand command(String name, Known known, Map<String, String> changes) {
        TopicSettings settings = AttributeRules.merge(known.attributes(), changes);
        if (settings.isPushed() && changes.keySet().stream().anyMatch(AttributeRules::isForPusher)) {
            pushes.check(AttributeRules.forPusher(settings));
        }
        byte[] secret = new byte[SECRET_BYTES];
        RANDOM.nextBytes(secret);
        return new DefinitionCommands.Define(
                name, known.incarnation(), known.version(), RANDOM.nextLong(), secret, settings);
    }
}

package io.belfry.topic;

import io.belfry.api.queue.QueueException;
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
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Creates topics and changes their attributes. It validates the merged attributes, and retries after a concurrent change. */
public record TopicDefiner(TopicProposer proposer, PushSource pushes) {
    private static final int SECRET_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private record Known(long incarnation, long version, Map<String, String> attributes) {
        static final Known NOTHING = new Known(0, 0, Map.of());
    }

    /** Completes once this member's replica has it. */
    CompletableFuture<Void> define(String name, Map<String, String> changes, boolean mayCreate) {
        return proposer.latest(state -> known(state, name, changes, mayCreate))
                .thenApply(known -> command(name, known, changes))
                .thenCompose(command -> command.settings().needsLevelTwo()
                        ? proposer.submitAtLevel(command)
                        : proposer.submitAndApply(command))
                .thenCompose(done ->
                        done[0] == 1 ? CompletableFuture.completedFuture(null) : define(name, changes, mayCreate));
    }

    /** Like {@link #define}, and writes nothing if the topic is as asked, as it is at each start of an application but the first. */
    public CompletableFuture<Void> reconcile(String name, Map<String, String> changes) {
        return proposer.latest(state -> known(state, name, changes, true))
                .thenCompose(known -> AttributeRules.merge(known.attributes(), changes)
                                .attributes()
                                .equals(known.attributes())
                        ? CompletableFuture.completedFuture(null)
                        : define(name, changes, true));
    }

    /** Checks the attributes, and makes the command that creates the topic unless it exists. Its pusher may have yet to start, and the log may be at level 1. */
    TopicCommand creation(String name, Map<String, String> attributes) {
        check(name, attributes);
        Map<String, String> own = new HashMap<>(attributes);
        own.keySet().removeIf(AttributeRules::isForPusher);
        own.keySet().removeAll(TopicSettings.OF_LEVEL_TWO);
        return command(name, Known.NOTHING, own);
    }

    /** Throws a {@link io.belfry.api.queue.QueueException} if no topic could be created so. */
    public static void check(String name, Map<String, String> attributes) {
        requireOtherDeadLetters(name, AttributeRules.merge(Map.of(), attributes).deadLetterTopic());
    }

    private static void requireOtherDeadLetters(String name, String deadLetters) {
        if (deadLetters.equals(name)) {
            throw TopicChecks.invalid("The topic " + name + " cannot be its own dead-letter topic.");
        }
    }

    /** Throws unless changes name no dead-letter topic, or one that exists and is not the source. */
    static void checkDeadLetters(TopicsState state, String source, Map<String, String> changes) {
        String deadLetters = AttributeRules.topicIn(changes.getOrDefault(TopicAttributes.DEAD_LETTER_TOPIC, ""));
        requireOtherDeadLetters(source, deadLetters);
        if (!deadLetters.isEmpty() && state.find(deadLetters) == null) {
            throw TopicChecks.invalid("There is no topic " + TopicChecks.shown(deadLetters)
                    + " to take the dead letters. Create it first.");
        }
    }

    /** Whether this member's replica has a topic as these changes would leave it. */
    public boolean isInForce(String name, Map<String, String> changes) {
        return proposer.machine()
                .look(state -> Optional.ofNullable(state.find(name)).map(Topic::settings))
                .filter(old -> isAsAsked(old, changes))
                .isPresent();
    }

    private static boolean isAsAsked(TopicSettings old, Map<String, String> changes) {
        try {
            return AttributeRules.merge(old.attributes(), changes).equals(old);
        } catch (QueueException tooMany) {
            return false;
        }
    }

    private static Known known(TopicsState state, String name, Map<String, String> changes, boolean mayCreate) {
        Topic topic = mayCreate ? state.find(name) : state.require(name);
        checkDeadLetters(state, name, changes);
        return topic == null
                ? Known.NOTHING
                : new Known(
                        topic.incarnation(), topic.version(), topic.settings().attributes());
    }

    private DefinitionCommands.Define command(String name, Known known, Map<String, String> changes) {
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

package io.belfry.shell.commands;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.shell.input.ShellOptions;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.jspecify.annotations.Nullable;

/** A command that sets the attributes that topics and consumers both have. */
abstract class AttributesCommand extends BelfryCommand {
    @Option(name = "--attribute", multiValued = true, description = "Any attribute, as KEY=VALUE. Can be repeated")
    List<Object> attributes = List.of();

    @Option(name = "--visibility-timeout", description = "How many seconds a received message stays hidden")
    @Nullable
    String visibilityTimeout;

    @Option(name = "--dead-letter-topic", description = "The topic that takes the messages which keep failing")
    @Completion(WordCompleter.Topics.class)
    @Nullable
    String deadLetterTopic;

    @Option(name = "--max-receive-count", description = "How often a message is received before it goes there")
    @Nullable
    String maxReceiveCount;

    @Option(
            name = "--push-endpoint",
            description = "The URL to push the messages to, or @file, which keeps a password out of the history")
    @Nullable
    String pushEndpoint;

    final Map<String, String> givenAttributes() throws IOException {
        Map<String, String> given = ShellOptions.pairs("--attribute", attributes);
        add(given, TopicAttributes.VISIBILITY_TIMEOUT, visibilityTimeout);
        add(given, TopicAttributes.DEAD_LETTER_TOPIC, deadLetterTopic);
        add(given, TopicAttributes.MAX_RECEIVE_COUNT, maxReceiveCount);
        add(
                given,
                TopicAttributes.PUSH_ENDPOINT,
                pushEndpoint == null ? null : arguments().text(pushEndpoint));
        return given;
    }

    static void add(Map<String, String> given, String name, @Nullable String value) {
        if (value != null && given.put(name, value) != null) {
            throw new IllegalArgumentException(name + " is given by its own option and by --attribute. Keep one.");
        }
    }

    /** Whether a read of a topic or a consumer finds it. */
    static boolean finds(CompletionStage<?> read) throws InterruptedException {
        try {
            answerOf(read);
            return true;
        } catch (CompletionException e) {
            if (e.getCause() instanceof QueueException refusal
                    && refusal.reason() == QueueException.Reason.NO_SUCH_TOPIC) {
                return false;
            }
            throw e;
        }
    }
}

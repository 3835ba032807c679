package io.belfry.shell.commands;

import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.shell.input.ShellOptions;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.StringsCompleter;
import org.jspecify.annotations.Nullable;

/** Creates a topic, or changes its attributes. */
@Service
@Command(
        scope = "belfry",
        name = "topic-create",
        description = "Creates a topic with its queue or, if it exists, sets the given attributes.",
        detailedDescription = """
                Attributes that are not given stay as they are. An empty value restores the default.

                Examples:
                  belfry:topic-create faults
                  belfry:topic-create --visibility-timeout 120 --dead-letter-topic failed faults
                  belfry:topic-create --push-endpoint https://alerts.example/in --attribute cloudevents=true faults""")
public final class TopicCreateCommand extends TopicCommand {
    @Option(name = "--attribute", multiValued = true, description = "Any attribute, as KEY=VALUE. Can be repeated")
    List<Object> attributes = List.of();

    @Option(name = "--visibility-timeout", description = "How many seconds a received message stays hidden")
    @Nullable
    String visibilityTimeout;

    @Option(name = "--retention", description = "How many seconds a message is kept")
    @Nullable
    String retention;

    @Option(name = "--max-message-size", description = "The most bytes of one message")
    @Nullable
    String maxMessageSize;

    @Option(name = "--quota", description = "The most bytes of all messages")
    @Nullable
    String quota;

    @Option(name = "--quota-mode", description = "At the quota: drop-oldest or reject")
    @Completion(
            value = StringsCompleter.class,
            values = {"drop-oldest", "reject"})
    @Nullable
    String quotaMode;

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

    @Override
    void run() throws IOException, InterruptedException {
        Map<String, String> given = ShellOptions.pairs("--attribute", attributes);
        add(given, TopicAttributes.VISIBILITY_TIMEOUT, visibilityTimeout);
        add(given, TopicAttributes.RETENTION_PERIOD, retention);
        add(given, TopicAttributes.MAX_ENTRY_SIZE, maxMessageSize);
        add(given, TopicAttributes.QUOTA_BYTES, quota);
        add(given, TopicAttributes.QUOTA_MODE, quotaMode == null ? null : quotaMode.toLowerCase(Locale.ROOT));
        add(given, TopicAttributes.DEAD_LETTER_TOPIC, deadLetterTopic);
        add(given, TopicAttributes.MAX_RECEIVE_COUNT, maxReceiveCount);
        add(
                given,
                TopicAttributes.PUSH_ENDPOINT,
                pushEndpoint == null ? null : arguments().text(pushEndpoint));
        boolean existed = exists();
        outcomeOf(queues.topics().create(topic, given));
        if (existed && given.isEmpty()) {
            say("The topic " + topic + " exists already.");
        } else {
            say((existed ? "Updated" : "Created") + " the topic " + topic + ".");
        }
    }

    private static void add(Map<String, String> given, String name, @Nullable String value) {
        if (value != null && given.put(name, value) != null) {
            throw new IllegalArgumentException(name + " is given by its own option and by --attribute. Keep one.");
        }
    }

    private boolean exists() throws InterruptedException {
        try {
            answerOf(queues.topics().meta(topic));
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

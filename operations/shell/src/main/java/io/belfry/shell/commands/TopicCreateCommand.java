package io.belfry.shell.commands;

import io.belfry.api.queue.TopicAttributes;
import java.io.IOException;
import java.util.Map;
import org.apache.karaf.shell.api.action.Argument;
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
public final class TopicCreateCommand extends AttributesCommand {
    @Argument(index = 0, name = "NAME", required = true, description = "The topic's name")
    @Completion(WordCompleter.Topics.class)
    String topic = "";

    @Option(name = "--replay", description = "How many seconds a message stays though every consumer has taken it")
    @Nullable
    String replay;

    @Option(
            name = "--no-consumer",
            description = "Leave out the consumer of the topic's name, if only named ones are to read it")
    boolean noConsumer;

    @Option(name = "--shard", description = "The shard of a new topic. By default the one with the fewest topics")
    @Completion(WordCompleter.Shards.class)
    @Nullable
    String shard;

    @Option(name = "--partitions", description = "Over how many shards a new topic spreads its messages, by their keys")
    @Nullable
    String partitions;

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

    @Override
    void run() throws IOException, InterruptedException {
        Map<String, String> given = givenAttributes();
        add(given, TopicAttributes.REPLAY_PERIOD, replay);
        add(given, TopicAttributes.DEFAULT_CONSUMER, noConsumer ? "false" : null);
        add(given, TopicAttributes.SHARD, shard);
        add(given, TopicAttributes.PARTITIONS, partitions);
        add(given, TopicAttributes.RETENTION_PERIOD, retention);
        add(given, TopicAttributes.MAX_ENTRY_SIZE, maxMessageSize);
        add(given, TopicAttributes.QUOTA_BYTES, quota);
        add(given, TopicAttributes.QUOTA_MODE, quotaMode);
        boolean existed = finds(queues.topics().meta(topic));
        outcomeOf(queues.topics().create(topic, given));
        if (existed && given.isEmpty()) {
            say("The topic " + topic + " exists already.");
        } else {
            say((existed ? "Updated" : "Created") + " the topic " + topic + ".");
        }
    }
}

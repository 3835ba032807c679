package io.belfry.shell.commands;

import io.belfry.api.queue.BucketBinding;
import io.belfry.shell.input.ShellOptions;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.karaf.shell.api.action.Argument;
import org.apache.karaf.shell.api.action.Command;
import org.apache.karaf.shell.api.action.Completion;
import org.apache.karaf.shell.api.action.Option;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.support.completers.StringsCompleter;
import org.jspecify.annotations.Nullable;

/** Has a bucket's changes appended to a topic. */
@Service
@Command(
        scope = "belfry",
        name = "bucket-bind",
        description = "Has the changes of a bucket's objects appended to a topic, as S3 event records.",
        detailedDescription = """
            All constraints must hold. It replaces the bucket's binding with the same id.

            Examples:
              belfry:bucket-bind switches changes
              belfry:bucket-bind --id gone --event 's3:ObjectRemoved:*' --prefix core- --tag site=ams switches changes\
            """)
public final class BucketBindCommand extends BucketCommand {
    @Option(name = "--id", description = "What tells it from the bucket's other bindings. By default, the topic's name")
    @Nullable
    String id;

    @Option(
            name = "--event",
            multiValued = true,
            description = "An event that passes. Can be repeated; by default all do")
    @Completion(
            value = StringsCompleter.class,
            values = {"s3:ObjectCreated:Put", "s3:ObjectRemoved:Delete"})
    List<Object> events = List.of();

    @Option(name = "--prefix", description = "What the key must start with")
    @Nullable
    Object prefix;

    @Option(name = "--suffix", description = "What the key must end with")
    @Nullable
    Object suffix;

    @Option(name = "--regex", description = "What the whole key must match, in single quotes")
    @Nullable
    Object regex;

    @Option(
            name = "--attribute",
            multiValued = true,
            description = "A string leaf of the object, as KEY=VALUE. Can be repeated")
    List<Object> attributes = List.of();

    @Option(name = "--tag", multiValued = true, description = "A tag of the object, as KEY=VALUE. Can be repeated")
    List<Object> tags = List.of();

    @Argument(index = 1, name = "TOPIC", required = true, description = "The topic that gets the records")
    @Completion(WordCompleter.Topics.class)
    String topic = "";

    @Override
    void run() throws InterruptedException {
        String name = Objects.requireNonNullElse(id, topic);
        BucketBinding.Builder binding = BucketBinding.builder(name, topic);
        events.forEach(event -> binding.event(ShellOptions.whole("--event", event)));
        Optional.ofNullable(prefix).ifPresent(text -> binding.prefix(ShellOptions.whole("--prefix", text)));
        Optional.ofNullable(suffix).ifPresent(text -> binding.suffix(ShellOptions.whole("--suffix", text)));
        Optional.ofNullable(regex).ifPresent(text -> binding.regex(ShellOptions.whole("--regex", text)));
        ShellOptions.pairs("--attribute", attributes).forEach(binding::attribute);
        ShellOptions.pairs("--tag", tags).forEach(binding::tag);
        boolean replaces = outcomeOf(queues.buckets().bucket(bucket)).bindings().stream()
                .anyMatch(earlier -> earlier.id().equals(name));
        outcomeOf(queues.buckets().bind(bucket, binding.build()));
        say("Bound the bucket " + bucket + " to the topic " + topic + ", with the id " + name + "."
                + (replaces ? " That replaced the earlier binding with this id; to have both, give an --id." : ""));
    }
}

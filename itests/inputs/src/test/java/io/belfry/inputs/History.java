package io.belfry.inputs;

import static io.belfry.api.data.LogicalDatastoreType.CONFIGURATION;
import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;

import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.PathPattern;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.queue.buckets.Bucket;
import io.belfry.queue.buckets.Rule;
import io.belfry.queue.parts.Content;
import io.belfry.queue.state.Binding;
import io.belfry.queue.state.BucketCommands;
import io.belfry.queue.state.EntryCommands;
import io.belfry.queue.state.Mark;
import io.belfry.queue.state.Push;
import io.belfry.queue.state.PusherCommands;
import io.belfry.queue.state.QueueMachine;
import io.belfry.queue.state.QueueState;
import io.belfry.queue.state.Receive;
import io.belfry.queue.state.Topic;
import io.belfry.queue.state.TopicCommands;
import io.belfry.queue.state.TopicSettings;
import io.belfry.queue.state.Total;
import io.belfry.tree.change.Interest;
import io.belfry.tree.node.Write;
import io.belfry.tree.state.Command;
import io.belfry.tree.state.GroupId;
import io.belfry.tree.state.Machines;
import io.belfry.tree.state.TreeMachine;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Commands of every kind, as the services write them, and machines to apply them to. */
public final class History {
    public static final TopicSettings SETTINGS = settings(Map.of());

    private History() {}

    public static Machines machines(Path parts) {
        var trees = new TreeMachine();
        var queue = new QueueMachine(
                new QueueState.Observer() {
                    @Override
                    public void onEntries(Topic topic) {}

                    @Override
                    public void onTopics() {}
                },
                trees::trees);
        queue.open(parts);
        return new Machines(trees, queue);
    }

    public static byte[] define(String topic, TopicSettings settings) {
        return new TopicCommands.Define(topic, 0, 0, 7, new byte[] {1, 2, 3}, settings).encode();
    }

    public static byte[] put(DataPath path, Object value) {
        return write(Write.Kind.PUT, path, value);
    }

    public static List<byte[]> ofTrees() {
        var group =
                new GroupId("g", new Interest(CONFIGURATION, PathPattern.parse("/ports/*"), DataChangeScope.SUBTREE));
        DataPath port = DataPath.of("ports", "eth0");
        return List.of(
                new Command.Open(group).encode(),
                put(port, Map.of("state", "up", "tags", Map.of("site", "ams"), "lanes", List.of(1, 2.5))),
                write(Write.Kind.MERGE, port, Map.of("state", "down")),
                new Command.Confirm(group, 1).encode(),
                write(Write.Kind.DELETE, port.child("tags"), null),
                new Command.Forget(group, 0).encode());
    }

    public static List<byte[]> ofTopics() {
        byte[] message = Content.encode(Message.of("body", Map.of("n", MessageAttribute.of("Number", "1"))));
        var first = new Mark(1, 1, 1);
        var rule = Rule.of(BucketBinding.builder("id", "jobs")
                .event("s3:ObjectCreated:*")
                .prefix("eth")
                .regex("e.*")
                .tag("site", "ams")
                .build());
        return List.of(
                define("jobs", settings(Map.of("DeadLetterTopic", "dead", "MaxReceiveCount", "1"))),
                define("dead", settings(Map.of("QuotaMode", "reject"))),
                new TopicCommands.Bind("jobs", new Binding(0, "link.*", "{}")).encode(),
                new Push("jobs", 0, Collections.nCopies(5, message)).encode(),
                new Receive("jobs", 3, Mark.START, -1).encode(),
                new EntryCommands.Extend("jobs", first, 0).encode(),
                new EntryCommands.Trim("jobs", List.of(new EntryCommands.Span(first, 2))).encode(),
                new BucketCommands.Name(new Bucket("b", CONFIGURATION, DataPath.of("ports"), true, List.of())).encode(),
                new BucketCommands.Bind("b", false, List.of(rule)).encode(),
                put(DataPath.of("ports", "eth1"), Map.of("tags", Map.of("site", "ams"))),
                new PusherCommands.Report("jobs", 1, "retrying", "refused").encode(),
                new TopicCommands.Tick().encode());
    }

    /** What needs level 2, after {@link #ofTopics} and {@link #ofTrees}. */
    public static List<byte[]> ofLevelTwo() {
        var group = new GroupId("h", new Interest(CONFIGURATION, PathPattern.parse("/ports/*"), DataChangeScope.ONE));
        var piece =
                new Command.Step(CONFIGURATION, new Write(Write.Kind.MERGE, DataPath.of("ports"), Map.of("eth2", 1)));
        return List.of(
                new Command.RaiseLevel(2).encode(),
                new Command.Open(group).encode(),
                new Command.Lapse(group, 1).encode(),
                new Command.Stage(1, 0, Long.MAX_VALUE, piece).encode(),
                new Command.Replace(1, 1, true).encode(),
                new Command.Open(group).encode(),
                new PusherCommands.DeadLetter("jobs", 1, 4).encode(),
                new Command.Restart(group).encode(),
                new Command.Stage(2, 0, Long.MAX_VALUE, piece).encode(),
                new Command.Discard(1).encode());
    }

    /** What undoes {@link #ofTopics}. */
    public static List<byte[]> ofEndings() {
        return List.of(
                new PusherCommands.Settle("jobs", 1, 4, Total.DROPPED_MAX_RETRIES).encode(),
                new BucketCommands.Unbind("b", "id").encode(),
                new BucketCommands.Forget("b").encode(),
                new TopicCommands.Unbind("jobs", "link.*").encode(),
                new EntryCommands.Purge("dead").encode(),
                new TopicCommands.Delete("jobs").encode());
    }

    private static byte[] write(Write.Kind kind, DataPath path, Object value) {
        return new Command.Transact(
                        Long.MAX_VALUE,
                        List.of(new Command.Read(OPERATIONAL, DataPath.of("absent"), -1)),
                        List.of(new Command.Step(CONFIGURATION, new Write(kind, path, value))))
                .encode();
    }

    private static TopicSettings settings(Map<String, String> changes) {
        Map<String, String> all = new HashMap<>(Map.of(
                "VisibilityTimeout", "30",
                "MessageRetentionPeriod", "60",
                "MaximumMessageSize", "1024",
                "MaximumPartSize", "8388608",
                "QuotaBytes", "100000000",
                "MaxReceiveCount", "10"));
        all.putAll(changes);
        return TopicSettings.of(all);
    }
}

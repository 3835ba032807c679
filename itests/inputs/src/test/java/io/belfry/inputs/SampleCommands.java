package io.belfry.inputs;

import static io.belfry.api.data.LogicalDatastoreType.CONFIGURATION;
import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;

import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.PathPattern;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.node.ShardMachine;
import io.belfry.node.bucket.Bucket;
import io.belfry.node.bucket.BucketCommands;
import io.belfry.node.bucket.BucketRule;
import io.belfry.runtime.internal.ThreadPlatform;
import io.belfry.topic.catalogue.PlacementWish;
import io.belfry.topic.catalogue.StorageMembers;
import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.state.Binding;
import io.belfry.topic.state.CatalogueCommands;
import io.belfry.topic.state.ConsumerCommands;
import io.belfry.topic.state.DefinitionCommands;
import io.belfry.topic.state.EntryCommands;
import io.belfry.topic.state.EntryMark;
import io.belfry.topic.state.Push;
import io.belfry.topic.state.PusherCommands;
import io.belfry.topic.state.Receive;
import io.belfry.topic.state.TopicMachine;
import io.belfry.topic.state.TopicSettings;
import io.belfry.topic.state.Total;
import io.belfry.tree.change.WatchScope;
import io.belfry.tree.node.Write;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.TreeMachine;
import io.belfry.tree.state.WatchGroup;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Commands of every kind, as the services write them, and machines to apply them to. */
public final class SampleCommands {
    public static final TopicSettings SETTINGS = settings(Map.of());

    private static final ThreadPlatform PLATFORM = new ThreadPlatform();

    private SampleCommands() {}

    public static ShardMachine machines(Path parts) {
        ShardMachine machine = ShardMachine.of(new TreeMachine(), new TopicMachine(PLATFORM));
        machine.files().open(parts);
        return machine;
    }

    public static byte[] define(String topic, TopicSettings settings) {
        return new DefinitionCommands.Define(topic, 0, 0, 7, new byte[] {1, 2, 3}, settings).encode();
    }

    public static byte[] put(DataPath path, Object value) {
        return write(Write.Kind.PUT, path, value);
    }

    public static List<byte[]> ofTrees() {
        var group = new WatchGroup(
                "g", new WatchScope(CONFIGURATION, PathPattern.parse("/ports/*"), DataChangeScope.SUBTREE));
        DataPath port = DataPath.of("ports", "eth0");
        return List.of(
                new TreeCommand.Open(group).encode(),
                put(port, Map.of("state", "up", "tags", Map.of("site", "ams"), "lanes", List.of(1, 2.5))),
                write(Write.Kind.MERGE, port, Map.of("state", "down")),
                new TreeCommand.Confirm(group, 1).encode(),
                write(Write.Kind.DELETE, port.child("tags"), null),
                new TreeCommand.Forget(group, 0).encode());
    }

    public static List<byte[]> ofTopics() {
        byte[] message = MessageCodec.encode(Message.of("body", Map.of("n", MessageAttribute.of("Number", "1"))));
        var first = new EntryMark(1, 1, 1);
        var rule = BucketRule.of(BucketBinding.builder("id", "jobs")
                .event("s3:ObjectCreated:*")
                .prefix("eth")
                .regex("e.*")
                .tag("site", "ams")
                .build());
        return List.of(
                define("jobs", settings(Map.of("DeadLetterTopic", "dead", "MaxReceiveCount", "1"))),
                define("dead", settings(Map.of("QuotaMode", "reject"))),
                new DefinitionCommands.Bind("jobs", new Binding(0, "link.*", "{}")).encode(),
                new Push("jobs", 0, Collections.nCopies(5, message)).encode(),
                new Receive("jobs", 3, EntryMark.START, -1).encode(),
                new EntryCommands.Extend("jobs", first, 0).encode(),
                new EntryCommands.Trim("jobs", List.of(new EntryCommands.Span(first, 2))).encode(),
                new BucketCommands.Name(new Bucket("b", CONFIGURATION, DataPath.of("ports"), true, List.of()))
                        .toBytes(),
                new BucketCommands.Bind("b", false, List.of(rule)).toBytes(),
                put(DataPath.of("ports", "eth1"), Map.of("tags", Map.of("site", "ams"))),
                new PusherCommands.Report("jobs", 1, "retrying", "refused").encode(),
                new DefinitionCommands.Tick().encode());
    }

    /** What needs level 2, after {@link #ofTopics} and {@link #ofTrees}. */
    public static List<byte[]> ofLevelTwo() {
        var group =
                new WatchGroup("h", new WatchScope(CONFIGURATION, PathPattern.parse("/ports/*"), DataChangeScope.ONE));
        var piece = new TreeCommand.Step(
                CONFIGURATION, new Write(Write.Kind.MERGE, DataPath.of("ports"), Map.of("eth2", 1)));
        return List.of(
                new TreeCommand.RaiseLevel(2).encode(),
                new TreeCommand.Open(group).encode(),
                new TreeCommand.Lapse(group, 1).encode(),
                new TreeCommand.Stage(1, 0, Long.MAX_VALUE, piece).encode(),
                new TreeCommand.Replace(1, 1, true).encode(),
                new TreeCommand.Open(group).encode(),
                new PusherCommands.SettleEach("jobs", 1, List.of(1L, 2L, 3L, 4L), Total.DROPPED_MAX_RETRIES).encode(),
                new TreeCommand.Restart(group).encode(),
                new TreeCommand.Stage(2, 0, Long.MAX_VALUE, piece).encode(),
                new TreeCommand.Discard(1).encode());
    }

    /** What uses consumers and keys, on a topic of its own. */
    public static List<byte[]> ofConsumers() {
        byte[] keyed =
                MessageCodec.encode(Message.of("{\"a\":\"b\"}").withKey("k").withDeduplicationId("d"));
        byte[] next = MessageCodec.encode(Message.of("next").withKey("k"));
        return List.of(
                define("usage", settings(Map.of("ReplayPeriod", "5"))),
                new Push("usage", 0, List.of(keyed, keyed, next)).encode(),
                new ConsumerCommands.Define(
                                "audit",
                                "usage",
                                0,
                                List.of(EntryMark.START),
                                Map.of("Filter", "{\"payload\":{\"a\":\"b\"}}"))
                        .encode(),
                new Receive("usage", 1, EntryMark.START, -1).encode(),
                new Receive("usage", 1, EntryMark.START, -1).encode(),
                new ConsumerCommands.Seek("audit", List.of(EntryMark.START)).encode(),
                new DefinitionCommands.Rebind("usage", List.of(new Binding(0, "link.*", "{}"))).encode(),
                new ConsumerCommands.Delete("usage").encode());
    }

    /** What places a topic on other shards, and moves their replicas. */
    public static List<byte[]> ofShards() {
        var members = new StorageMembers(
                List.of("a", "b", "c", "d"), List.of("a", "b", "c", "d"), List.of("a", "b", "c", "d"), 7);
        return List.of(
                new CatalogueCommands.CreateShard("fast", List.of("a", "b", "c"), members).encode(),
                new CatalogueCommands.Plan(members).encode(),
                new DefinitionCommands.Create("wide", 1, new byte[32], SETTINGS, new PlacementWish("fast", 2), members)
                        .encode(),
                new ConsumerCommands.Define("both", "wide", 0, List.of(EntryMark.START, EntryMark.START), Map.of())
                        .encode(),
                new CatalogueCommands.MoveReplica("fast", "a", "d", members).encode(),
                new CatalogueCommands.Drain("b", true, members).encode(),
                new CatalogueCommands.Enlist("b", members).encode(),
                new CatalogueCommands.Resize("shard-1", "d", true, members).encode(),
                new DefinitionCommands.Delete("wide").encode(),
                new CatalogueCommands.DeleteShard("fast").encode());
    }

    /** What undoes {@link #ofTopics}. */
    public static List<byte[]> ofEndings() {
        return List.of(
                new PusherCommands.Settle("jobs", 1, 4, Total.DROPPED_MAX_RETRIES).encode(),
                new BucketCommands.Unbind("b", "id").toBytes(),
                new BucketCommands.Forget("b").toBytes(),
                new DefinitionCommands.Unbind("jobs", "link.*").encode(),
                new EntryCommands.Purge("dead").encode(),
                new DefinitionCommands.Delete("jobs").encode());
    }

    private static byte[] write(Write.Kind kind, DataPath path, Object value) {
        return new TreeCommand.Transact(
                        Long.MAX_VALUE,
                        List.of(new TreeCommand.Read(OPERATIONAL, DataPath.of("absent"), -1)),
                        List.of(new TreeCommand.Step(CONFIGURATION, new Write(kind, path, value))))
                .encode();
    }

    static TopicSettings settings(Map<String, String> changes) {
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

package io.belfry.inputs;

import static io.belfry.api.data.LogicalDatastoreType.CONFIGURATION;
import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;
import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.api.queue.BucketBinding;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.api.queue.TopicService;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.dispatcher.internal.wire.Unpacker;
import io.belfry.http.Calls;
import io.belfry.http.access.AccessKeys;
import io.belfry.http.wire.Dialect;
import io.belfry.impl.keys.CertificateIssuer;
import io.belfry.impl.keys.KeyFileTarget;
import io.belfry.impl.settings.Settings;
import io.belfry.log.internal.StateMachine;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.EventFile;
import io.belfry.model.internal.Json;
import io.belfry.node.ShardMachine;
import io.belfry.node.bucket.Bucket;
import io.belfry.node.bucket.BucketCommands;
import io.belfry.node.bucket.BucketRule;
import io.belfry.push.endpoint.AllowList;
import io.belfry.push.endpoint.PushDestination;
import io.belfry.pusher.amqp.AmqpPusher;
import io.belfry.pusher.http.HttpPusher;
import io.belfry.pusher.kafka.KafkaPusher;
import io.belfry.shell.data.Import;
import io.belfry.shell.input.CommandArguments;
import io.belfry.spi.push.Pusher;
import io.belfry.testkit.TestCluster;
import io.belfry.testkit.TestNode;
import io.belfry.topic.catalogue.PlacementWish;
import io.belfry.topic.catalogue.StorageMembers;
import io.belfry.topic.segment.MessageCodec;
import io.belfry.topic.state.Binding;
import io.belfry.topic.state.CatalogueCommands;
import io.belfry.topic.state.ConsumerCommands;
import io.belfry.topic.state.DefinitionCommands;
import io.belfry.topic.state.EntryMark;
import io.belfry.topic.state.Push;
import io.belfry.topic.state.Receive;
import io.belfry.topic.state.TopicCommand;
import io.belfry.topic.state.TopicResult;
import io.belfry.topic.state.TopicSettings;
import io.belfry.tree.change.WatchScope;
import io.belfry.tree.state.TreeMachine;
import io.belfry.tree.state.WatchGroup;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** For each limit, a way to give Belfry input of a chosen size. */
final class Probes {
    interface Attempt {
        void with(int size) throws Exception;
    }

    /**
     * One limit's probe.
     *
     * @param slack how far below the limit the input must stay, to leave room for what is around it
     * @param words what the refusal says; {@code #} is the limit
     */
    record Probe(int slack, String words, Attempt attempt) {}

    static final Map<String, Probe> ALL = new HashMap<>();

    private static final StorageMembers ALONE = new StorageMembers(List.of("a"), List.of("a"), List.of("a"), 1);
    private static final Path FOLDER = Scratch.folder();

    static {
        events();
        filters();
        data();
        topics();
        replicatedCounts();
        http();
        pushAndKeys();
    }

    private Probes() {}

    private static void events() {
        add("event.max.bytes", 400, "limit of # bytes", n -> readEvent("{\"a\":\"" + x(n) + "\"}"));
        add("event.max.depth", 0, "limit of #", n -> readEvent(Json.write(Map.of("a", nested(n - 1)))));
        add("JsonValues.MAX_DEPTH", 0, "deeper than #", n -> JsonNotification.of("t", Map.of("a", nested(n - 1))));
        add("JsonReader.MAX_TEXT_DEPTH", 0, "deeper than #", n -> Json.parse("[".repeat(n) + "]".repeat(n)));
        add(
                "JsonReader.MAX_MEMORY",
                2 << 20,
                "32 MiB of memory",
                n -> Json.parse("[" + "{\"\":0},".repeat(n / 256) + "0]"));
        add("JsonNumbers.MAX_DIGITS", 0, "# digits", n -> Json.parse("7".repeat(n)));
        add("JsonNotification.MAX_TYPE_LENGTH", 0, "# characters", n -> JsonNotification.of(x(n), Map.of()));
        add(
                "SubscriptionRequest.MAX_GROUP_LENGTH",
                0,
                "# characters",
                n -> SharedMember.BROKER.subscribe("t").group(x(n)));
        add("Selectors.MAX_POINTER_LENGTH", 0, "# characters", n -> Selectors.byKey("/" + x(n - 1)));
        add(
                "AsyncOptions.MAX_CONCURRENCY",
                0,
                "# stages",
                n -> SharedMember.BROKER.subscribe("t").concurrency(n));
        add(
                "SubscriptionBuilder.MAX_CAPACITY",
                0,
                "# events",
                n -> SharedMember.BROKER
                        .subscribe("t")
                        .capacity(n)
                        .to(event -> {})
                        .close());
        add(
                "MessageProperties.MAX_DEADLINE",
                0,
                "a day",
                n -> MessageProperties.builder().deadline(Duration.ofMillis(n)));
        add("BucketClaims.MAX_KEY_BYTES", 0, "# bytes", n -> claim(List.of(x(n))));
        add("BucketClaims.MAX_CLAIMS", 0, "# claims", n -> claim(many(n, Integer::toString)));
        add("Interests.MAX_WATCHES", 0, "# interest listeners", n -> {
            try (TestCluster cluster = TestCluster.simulated(1, 1, Map.of())) {
                many(n, i -> cluster.node(1).broker().registerInterestListener("t", subscribed -> {}));
            }
        });
        add("GlobalSubscriptionRegistry.MAX_OWN", 0, "# subscriptions", n -> {
            try (TestCluster cluster = TestCluster.simulated(1, 1, Map.of())) {
                many(n, i -> cluster.node(1).broker().subscribe("t" + i).to(event -> {}));
            }
        });
        add(
                "MemberList.MAX_MEMBERS",
                0,
                "# members",
                n -> Settings.parse(Map.of("members", many(n, i -> "m" + i + "=127.0.0.1:" + (i + 1)))));
        add("Unpacker.MAX_MESSAGE_BYTES", 0, "# bytes", Probes::sendInPieces);
        add(
                "CommandArguments.MAX_JSON_FILE_BYTES",
                0,
                "16 MiB",
                n -> new CommandArguments(FOLDER).text("@" + file(x(n))));
    }

    private static void onSimulatedMember(Function<TestNode, ?> attempt) {
        try (TestCluster cluster = TestCluster.simulated(1, 1, Map.of())) {
            var unused = attempt.apply(cluster.node(1));
        }
    }

    private static void filters() {
        add("Clause.MAX_CLAUSES", 0, "# patterns", n -> compile(many(n, i -> "")));
        add("Clause.MAX_LENGTH", 0, "# characters", n -> compile(List.of(x(n))));
        add("Clause.MAX_TOTAL_LENGTH", 64, "# characters", n -> compile(many(32, i -> x(n / 32))));
        add("PatternParser.MAX_REPEAT", 0, "at most #", n -> compile(List.of("a{" + n + "}")));
        add("PatternParser.MAX_STEPS", 0, "# steps", n -> compile(List.of("a{1000}b{1000}c{" + (n - 2000) + "}")));
        add("PatternParser.MAX_NESTING", 0, "deeper than #", n -> compile(List.of("(".repeat(n) + ")".repeat(n))));
    }

    private static void data() {
        add(
                "Updates.MAX_OPEN",
                0,
                "# updates",
                n -> onSimulatedMember(node -> many(
                                n,
                                i -> node.data()
                                        .update(
                                                LogicalDatastoreType.OPERATIONAL,
                                                DataPath.of("n"),
                                                Integer.class,
                                                now -> now))
                        .get(n - 1)
                        .toCompletableFuture()
                        .getNow(Optional.empty())));
        add("DataPath.MAX_DEPTH", 0, "limit of #", n -> DataPath.parse("/a".repeat(n)));
        add("Write.MAX_DEPTH", 0, "limit of #", n -> commit(nested(n - 1)));
        add("DataPath.MAX_NAME_LENGTH", 0, "# characters", n -> commit(Map.of(x(n), 1)));
        add("ReplicatedLog.MAX_COMMAND_BYTES", 64, "4 MiB", n -> commit(x(n)));
        add(
                "Transaction.MAX_WEIGHT",
                1024,
                "32 MiB of memory",
                n -> commit(Collections.nCopies(n / 270 + 1, Map.of("", 0))));
        add("DataSettings.DEFAULT_TREES_QUOTA", 2 << 20, "# bytes", Probes::fillTrees);
        add(
                "Transaction.MAX_DEADLINE",
                0,
                "a day",
                n -> join(SharedMember.DATA.newTransaction().commit(Duration.ofMillis(n))));
        // A member that an import passes over is read, and no transaction has to take it.
        add("Import.MAX_PIECE_SIZE", 128, "larger than # bytes", n -> importPiece("\"note\":\"" + x(n) + "\""));
        add("JsonFile.MAX_DEPTH", 0, "deeper than #", n -> importPiece("\"note\":" + Json.write(nested(n - 1))));
    }

    private static void topics() {
        add(
                "ManagedConsumers.MAX_CONSUMERS",
                0,
                "# consumers",
                n -> onSimulatedMember(node ->
                        many(n, i -> node.topics().consume("t", String.class).to(entry -> {}))));
        add(
                "ManagedConsumers.MAX_CONCURRENCY",
                0,
                "# entries",
                n -> onSimulatedMember(
                        node -> node.topics().consume("t", String.class).concurrency(n)));
        add(
                "Declarations.MAX_WAITING",
                0,
                "# declarations",
                n -> onSimulatedMember(node -> many(n, i -> node.topics().declare("t", Map.of()))));
        TopicService topics = SharedMember.TOPICS;
        Map<String, String> others =
                Map.of("password", x(4000), "user-name", x(4000), "mechanism", x(4000), "cloudevents", x(2000));
        add("TopicChecks.MAX_TOPIC_LENGTH", 0, "1 to # letters", n -> join(topics.create(x(n), Map.of())));
        add(
                "AttributeRules.MAX_VALUE_LENGTH",
                0,
                "# characters",
                n -> join(topics.create("long", Map.of("OpaqueData", x(n)))));
        add("AttributeRules.MAX_TOTAL_LENGTH", 64, "# characters", n -> {
            join(topics.create("longer", others));
            join(topics.update("longer", Map.of("OpaqueData", x(n - 14_000))));
        });
        add(
                "MessageCodec.MAX_ATTRIBUTES",
                0,
                "# attributes",
                n -> join(topics.push(
                        "jobs",
                        Message.of(
                                "m",
                                many(n, i -> "a" + i).stream()
                                        .collect(Collectors.toMap(
                                                name -> name, name -> MessageAttribute.of("String", "v")))))));
        add("TopicChecks.MAX_ENTRIES", 0, "1 to #", n -> join(topics.push("jobs", many(n, i -> Message.of("m")))));
        add(
                "PushSource.MAX_PUSH_BYTES",
                0,
                "# bytes",
                n -> join(topics.push("jobs", many(4, i -> Message.of(x((n + i) / 4))))));
        add(
                "TopicChecks.MAX_WAIT",
                0,
                "20 seconds",
                n -> list(ListOptions.defaults().withWaitTime(Duration.ofMillis(n))));
        add(
                "TopicChecks.MAX_VISIBILITY",
                0,
                "43200 seconds",
                n -> list(ListOptions.defaults().withVisibilityTimeout(Duration.ofMillis(n))));
        add(
                "MessageCodec.MAX_KEY_LENGTH",
                0,
                "# characters",
                n -> join(topics.push("jobs", Message.of("m").withDeduplicationId(x(n)))));
        add(
                "MessageCodec.MAX_DELAY",
                0,
                "900 seconds",
                n -> join(topics.push("jobs", Message.of("m").withDelay(Duration.ofMillis(n)))));
        add("LongPolls.MAX_WAITING", 0, "# calls", Probes::poll);
        add("BucketRule.MAX_ID_LENGTH", 0, "# characters", n -> bind(BucketBinding.builder(x(n), "jobs")));
        add(
                "BucketRule.MAX_TEXT_LENGTH",
                0,
                "# characters",
                n -> bind(BucketBinding.builder("id", "jobs").prefix(x(n))));
        add("BucketRule.MAX_TOTAL_LENGTH", 32, "# in all", n -> bind(tagged(16, n / 16)));
        add("BucketRule.MAX_PAIRS", 0, "# attributes and tags", n -> bind(tagged(n, 1)));
    }

    /** On the state machines alone, since thousands of synced commits would take long. */
    private static void replicatedCounts() {
        WatchScope all = new WatchScope(CONFIGURATION, PathPattern.parse("/"), DataChangeScope.BASE);
        add("Backlogs.MAX_GROUPS", 0, "# groups", n -> {
            var trees = new TreeMachine();
            for (int i = 0; i < n; i++) {
                io.belfry.tree.state.TreeResult.revisionOf(
                        trees.apply(new io.belfry.tree.state.TreeCommand.Open(new WatchGroup("g" + i, all)).encode()));
            }
        });
        add("Leases.MAX_LEASES", 0, "# exclusive groups", n -> {
            var trees = new TreeMachine();
            for (int i = 0; i < n; i++) {
                io.belfry.tree.state.TreeResult.revisionOf(trees.apply(
                        new io.belfry.tree.state.TreeCommand.AcquireLease(new UUID(0, i), new UUID(1, i), 1000)
                                .encode()));
            }
        });
        add("DefinitionCommands.MAX_TOPICS", 0, "# topics", n -> apply(0, created(n, SampleCommands.SETTINGS)));
        add(
                "ShardCatalogue.MAX_SHARDS",
                0,
                "# shards",
                n -> apply(0, many(n, i -> new CatalogueCommands.CreateShard("s" + i, List.of(), ALONE))));
        add("PlacementWish.MAX_PARTITIONS", 0, "#", n -> {
            try (TestCluster cluster = TestCluster.simulated(1, 1, Map.of())) {
                cluster.await(cluster.node(1).topics().create("t", Map.of("Partitions", Integer.toString(n))));
            }
        });
        add(
                "TopicIndexes.MAX_DEFINITION_CHARS",
                1 << 20,
                "# characters",
                n -> apply(0, created(n / 4000, SampleCommands.settings(Map.of("OpaqueData", x(4000))))));
        add(
                "TopicIndexes.MAX_PLACED_DEFINITION_CHARS",
                20_000,
                "# characters",
                n -> apply(
                        0,
                        Stream.concat(
                                        Stream.of(new DefinitionCommands.Create(
                                                "t",
                                                1,
                                                new byte[32],
                                                SampleCommands.SETTINGS,
                                                new PlacementWish("", 2),
                                                ALONE)),
                                        many(
                                                100,
                                                i -> new DefinitionCommands.Bind(
                                                        "t", new Binding(0, "e" + i, x(n / 100))))
                                                .stream())
                                .toList()));
        add(
                "DefinitionCommands.MAX_BINDINGS_OF_ONE",
                0,
                "# bindings",
                n -> apply(1, many(n, i -> new DefinitionCommands.Bind("t0", new Binding(0, "e" + i, "{}")))));
        add(
                "DefinitionCommands.MAX_BINDINGS",
                0,
                "together #",
                n -> apply(30, many(n, i -> new DefinitionCommands.Bind("t" + i % 30, new Binding(0, "e" + i, "{}")))));
        add(
                "ConsumerCommands.MAX_CONSUMERS_OF_ONE",
                0,
                "# consumers",
                n -> apply(
                        1,
                        many(
                                n - 1,
                                i -> new ConsumerCommands.Define(
                                        "c" + i, "t0", 0, List.of(EntryMark.START), Map.of()))));
        add(
                "ConsumerCommands.MAX_CONSUMERS",
                0,
                "together #",
                n -> apply(
                        300,
                        many(
                                n - 300,
                                i -> new ConsumerCommands.Define(
                                        "c" + i, "t" + i % 300, 0, List.of(EntryMark.START), Map.of()))));
        add(
                "Push.MAX_DEDUPLICATION_IDS",
                0,
                "# deduplication ids",
                n -> apply(
                        1,
                        many(
                                (n + 999) / 1000,
                                batch -> new Push(
                                        "t0",
                                        0,
                                        many(
                                                Math.min(1000, n - 1000 * batch),
                                                i -> MessageCodec.encode(
                                                        Message.of("m").withDeduplicationId(batch + "-" + i)))))));
        add("Buckets.MAX_BUCKETS", 0, "# buckets", n -> apply(0, many(n, Probes::bucket)));
        add("Buckets.MAX_RULES_OF_ONE", 0, "# bindings", n -> apply(1, rules(n, 1)));
        add("Buckets.MAX_RULES", 0, "together #", n -> apply(1, rules(n, 30)));
        add("Receive.MAX_RECEIVED_OF_ONE", 0, "# of one consumer", n -> apply(1, receives(n, 1)));
        add("Receive.MAX_RECEIVED", 0, "# of all", n -> apply(3, receives(n, 3)));
        add("Delays.MAX_OF_ONE", 0, "# of one", n -> apply(1, delays(n, 1)));
        add("Delays.MAX_OF_ALL", 0, "# of all", n -> apply(3, delays(n, 3)));
        add(
                "Receive.MAX_FRAGMENTS",
                1,
                "# gaps",
                n -> apply(
                        1,
                        Stream.concat(
                                        Stream.of(push("t0", 1000)),
                                        many(n, i -> new Receive("t0", 1, new EntryMark(1, 2L * i + 2, 0), -1))
                                                .stream())
                                .toList()));
    }

    private static void http() {
        String receive = "Action=ReceiveMessage&QueueUrl=jobs";
        add("Form.MAX_PARAMETERS", 0, "# parameters", n -> sqs("Action=ListQueues" + joined(n - 1, i -> "&p" + i)));
        add(
                "BatchRules.MAX_ENTRIES",
                0,
                "# at most",
                n -> sqs("Action=DeleteMessageBatch&QueueUrl=jobs"
                        + joined(n, i -> "&@.%d.Id=%d&@.%d.ReceiptHandle=h".formatted(i, i, i))
                                .replace("@", "DeleteMessageBatchRequestEntry")));
        add(
                "ReceiveAction.MAX_NAMES",
                0,
                "# attributes",
                n -> sqs(receive + joined(n, i -> "&MessageAttributeName." + i + "=a")));
        add("ReceiveAction.MAX_NAME_CHARS", 0, "# characters", n -> sqs(receive + "&MessageAttributeName.1=" + x(n)));
        add("QueueActions.MAX_PAGE", 0, "1 to #", n -> sqs("Action=ListQueues&MaxResults=" + n));
        add("XmlElement.MAX_DEPTH", 0, "# deep", n -> xml("<a>".repeat(n) + "</a>".repeat(n)));
        add("XmlElement.MAX_ELEMENTS", 0, "# elements", n -> xml("<a>" + "<b/>".repeat(n - 1) + "</a>"));
        add(
                "XmlElement.MAX_PREFIXES",
                0,
                "# namespace prefixes",
                n -> xml("<a" + joined(n, i -> " xmlns:p" + i + "='u'") + "/>"));
        add(
                "AccessKeys.MAX_SECRET_FILE_BYTES",
                0,
                "# bytes",
                n -> AccessKeys.parse(Map.of("key.a.secret.file", file(x(n)), "key.a.rights", "consume")));
    }

    /** Endpoints are only judged. Nothing is dialled. */
    private static void pushAndKeys() {
        add("Url.MAX_LENGTH", 0, "# characters", n -> judge(Map.of("push-endpoint", "http://localhost/" + x(n - 17))));
        add(
                "AmqpExchange.MAX_NAME_BYTES",
                0,
                "# bytes",
                n -> judge(Map.of("push-endpoint", "amqp://localhost", "amqp-exchange", x(n))));
        add(
                "KafkaAccess.MAX_BROKERS",
                0,
                "# brokers",
                n -> judge(Map.of(
                        "push-endpoint",
                        "kafka://localhost",
                        "kafka-brokers",
                        String.join(",", many(n, i -> "localhost")))));
        add("Trust.MAX_FILE_BYTES", 0, "1 MiB", n -> {
            String certificate = KeyFileTarget.certificate();
            Path file = file(x(n - certificate.length() - 1) + "\n" + certificate);
            judge(Map.of("push-endpoint", "https://localhost", "ca-location", file.toString()));
        });
        add("KeyFile.MAX_BYTES", 0, "# bytes", n -> KeyFileTarget.read(file(x(n))));
        add(
                "CertificateIssuer.MAX_DAYS",
                0,
                "# days",
                n -> new CertificateIssuer(Scratch.folder(), Instant.now(), List.of())
                        .create("belfry", List.of("a=127.0.0.1"), n));
    }

    private static void claim(List<String> keys) {
        try (TestCluster cluster = TestCluster.simulated(1, 1, Map.of())) {
            cluster.await(cluster.node(1)
                    .broker()
                    .subscribe("t")
                    .selector(Selectors.owner("/id"))
                    .to(event -> {})
                    .claim(keys));
        }
    }

    private static void judge(Map<String, String> attributes) {
        Map<String, Pusher> pushers = Map.of(
                "http",
                new HttpPusher(),
                "https",
                new HttpPusher(),
                "amqp",
                new AmqpPusher(),
                "kafka",
                new KafkaPusher());
        PushDestination.of(attributes, pushers, AllowList.parse("localhost")).checkFiles();
    }

    private static void add(String source, int slack, String words, Attempt attempt) {
        ALL.put(source, new Probe(slack, words, attempt));
    }

    static String x(int length) {
        return "x".repeat(length);
    }

    static <T> List<T> many(int count, IntFunction<T> item) {
        return IntStream.range(0, count).mapToObj(item).toList();
    }

    static String joined(int count, IntFunction<String> item) {
        return String.join("", many(count, item));
    }

    private static Object nested(int depth) {
        Object value = 0;
        for (int i = 0; i < depth; i++) {
            value = List.of(value);
        }
        return value;
    }

    private static Path file(String text) throws IOException {
        return Files.writeString(FOLDER.resolve("file"), text);
    }

    private static void readEvent(String payload) throws IOException {
        try (var file = EventFile.read(
                "body",
                new ByteArrayInputStream(payload.getBytes(UTF_8)),
                Settings.DEFAULTS.eventLimits(),
                Optional.of("t"))) {
            file.next();
        }
    }

    private static void sendInPieces(int bytes) {
        var unpacker = new Unpacker(message -> assertEquals(bytes, message.remaining()));
        byte[] piece = new byte[1 << 16];
        for (int at = 0; at < bytes; at += piece.length) {
            int length = Math.min(piece.length, bytes - at);
            int firstAndLast = (at == 0 ? 2 : 0) | (at + length == bytes ? 1 : 0);
            unpacker.read(new FrameReader(new FrameWriter()
                    .number(length * 8L + firstAndLast)
                    .raw(piece, 0, length)
                    .toByteArray()));
        }
    }

    static void compile(List<String> patterns) {
        var filter = NotificationFilter.builder();
        IntStream.range(0, patterns.size()).forEach(i -> filter.payload(Character.toString('0' + i), patterns.get(i)));
        CompiledFilter.compile(filter.build());
    }

    private static void commit(Object value) {
        join(SharedMember.DATA
                .newTransaction()
                .put(OPERATIONAL, DataPath.of("probe"), value)
                .commit());
    }

    /** With small objects, which take the most heap for their size: 274 bytes each. */
    private static void fillTrees(int bytes) {
        Map<String, Object> ports = new HashMap<>();
        IntStream.range(1000, 5000).forEach(port -> ports.put("p" + port, Map.of("speed", port)));
        try {
            commit(0);
            for (int i = 0; i <= bytes / (ports.size() * 274); i++) {
                join(SharedMember.DATA
                        .newTransaction()
                        .put(OPERATIONAL, DataPath.of("filling", "s" + i), ports)
                        .commit());
            }
        } finally {
            join(SharedMember.DATA
                    .newTransaction()
                    .delete(OPERATIONAL, DataPath.of("filling"))
                    .commit());
        }
    }

    private static void importPiece(String member) throws Exception {
        new Import(
                        SharedMember.DATA,
                        SharedMember.SHARDS,
                        file("{\"format\":\"belfry-data\",\"version\":1}\n"
                                + "{\"store\":\"config\",\"path\":\"/a\",\"value\":1,"
                                + member + "}\n{\"pieces\":1}"))
                .run(true);
    }

    private static void list(ListOptions options) {
        join(SharedMember.TOPICS.push("jobs", Message.of("m")));
        join(SharedMember.TOPICS.list("jobs", 1, options));
    }

    private static void poll(int count) {
        join(SharedMember.TOPICS.create("empty", Map.of()));
        join(SharedMember.TOPICS.meta("empty"));
        var waiting = ListOptions.defaults().withWaitTime(Duration.ofSeconds(20));
        var polls = many(
                count, i -> SharedMember.TOPICS.list("empty", 1000, waiting).toCompletableFuture());
        try {
            polls.subList(0, count - 1).forEach(poll -> poll.cancel(false));
            join(SharedMember.TOPICS.push("empty", Message.of("m")));
            assertEquals(1, join(polls.get(count - 1)).size());
        } finally {
            join(SharedMember.TOPICS.delete("empty"));
        }
    }

    private static BucketBinding.Builder tagged(int tags, int length) {
        var binding = BucketBinding.builder("id", "jobs");
        IntStream.range(0, tags).forEach(i -> binding.tag(Character.toString('0' + i), x(length)));
        return binding;
    }

    private static void bind(BucketBinding.Builder binding) {
        join(SharedMember.BUCKETS.setBindings("ports", List.of(binding.build())));
    }

    /** Applies commands to a new queue with the topics t0, t1 and so on. */
    static void apply(int topics, List<? extends StateMachine.Image> commands) throws IOException {
        ShardMachine machines = SampleCommands.machines(Scratch.emptied(FOLDER.resolve("parts")));
        try {
            for (int i = 0; i < topics; i++) {
                TopicResult.numbersOf(machines.apply(SampleCommands.define("t" + i, SampleCommands.SETTINGS)));
            }
            for (StateMachine.Image command : commands) {
                TopicResult.numbersOf(machines.apply(command.toBytes()));
            }
        } finally {
            machines.files().close();
        }
    }

    private static List<DefinitionCommands.Create> created(int topics, TopicSettings settings) {
        return many(
                topics,
                i -> new DefinitionCommands.Create("t" + i, 1, new byte[32], settings, PlacementWish.NONE, ALONE));
    }

    private static StateMachine.Image bucket(int number) {
        return new BucketCommands.Name(new Bucket("b" + number, CONFIGURATION, DataPath.of("b"), true, List.of()));
    }

    private static List<StateMachine.Image> rules(int count, int buckets) {
        List<StateMachine.Image> commands = new ArrayList<>(many(buckets, Probes::bucket));
        commands.addAll(many(
                count,
                i -> new BucketCommands.Bind(
                        "b" + i % buckets,
                        false,
                        List.of(BucketRule.of(
                                BucketBinding.builder("r" + i, "t0").build())))));
        return commands;
    }

    private static List<TopicCommand> delays(int count, int topics) {
        byte[] content = MessageCodec.encode(Message.of("m").withDelay(Duration.ofMinutes(1)));
        return many(
                (count + 999) / 1000,
                i -> new Push("t" + i % topics, 0, Collections.nCopies(Math.min(1000, count - 1000 * i), content)));
    }

    private static TopicCommand push(String topic, int count) {
        return new Push(topic, 0, Collections.nCopies(count, MessageCodec.encode(Message.of("m"))));
    }

    static List<TopicCommand> receives(int count, int topics) {
        List<TopicCommand> commands = new ArrayList<>();
        for (int done = 0; done < count; done += 1000) {
            String topic = "t" + done / 1000 % topics;
            commands.add(push(topic, Math.min(1000, count - done)));
            commands.add(new Receive(topic, 1000, EntryMark.START, -1));
        }
        return commands;
    }

    private static void sqs(String form) throws Exception {
        ok(Calls.post(Dialect.SQS_QUERY, "", form.getBytes(UTF_8)));
    }

    /** The document is read before it is found to be no configuration. */
    private static void xml(String document) throws Exception {
        Calls.Reply reply = Calls.bucket("PUT", document.getBytes(UTF_8));
        if (!reply.body().contains("The body must be a NotificationConfiguration")) {
            ok(reply);
        }
    }

    private static void ok(Calls.Reply reply) throws IOException {
        if (reply.status() != 200) {
            throw new IOException(reply.body());
        }
    }
}

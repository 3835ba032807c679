package io.belfry.shell.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.model.internal.Json;
import io.belfry.node.DataSettings;
import io.belfry.node.StorageNode;
import io.belfry.shell.TestConsole;
import io.belfry.shell.data.ConsoleData;
import io.belfry.shell.listening.ConsoleSubscriptions;
import io.belfry.shell.queue.BoundQueues;
import io.belfry.shell.queue.ConsoleQueues;
import io.belfry.testkit.internal.world.RealWorld;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.apache.karaf.shell.support.CommandException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands of topics and buckets, on a real lone member that the tests share. */
@Timeout(120)
class TopicsTest {
    private static final List<Class<?>> COMMANDS = List.of(
            TopicsCommand.class,
            TopicCreateCommand.class,
            TopicBindCommand.class,
            TopicUnbindCommand.class,
            TopicPeekCommand.class,
            TopicPurgeCommand.class,
            TopicDeleteCommand.class,
            ConsumersCommand.class,
            ConsumerCreateCommand.class,
            ConsumerSeekCommand.class,
            ConsumerDeleteCommand.class,
            BucketsCommand.class,
            BucketNameCommand.class,
            BucketForgetCommand.class,
            BucketBindCommand.class,
            BucketUnbindCommand.class,
            PublishCommand.class,
            DataPutCommand.class,
            DataDeleteCommand.class);

    @TempDir
    static Path folder;

    private static TestHosts hosts;
    private static StorageNode broker;

    private final ConsoleQueues services = new ConsoleQueues();
    private TestConsole console;

    @BeforeAll
    static void start() {
        hosts = new TestHosts(new RealWorld(), 1, Map.of());
        broker = StorageNode.start(hosts.all().get(0).broker().services(), DataSettings.parse(Map.of(), folder));
    }

    @AfterAll
    static void stop() {
        broker.close();
        hosts.close();
    }

    @BeforeEach
    void logIn() throws Exception {
        TestHost host = hosts.all().get(0);
        var data = new ConsoleData(new ConsoleSubscriptions(host.client()));
        data.bindBroker(broker.data("shell"));
        BoundQueues.bind(services, broker.topics(), broker.buckets());
        console = new TestConsole(folder)
                .with(COMMANDS, host.client(), host.broker().view(), data, services);
        assertThat(console.run("belfry:topic-create faults")).isEqualTo("Created the topic faults.");
    }

    @AfterEach
    void logOut() {
        console.close();
        done(broker.buckets().buckets()).forEach(bucket -> done(broker.buckets().forget(bucket.name())));
        Stream.of("work", "007", "faults").forEach(topic -> done(broker.topics().delete(topic)));
    }

    @Test
    void creatingAgainSetsWhatIsGivenAndKeepsTheRest() throws Exception {
        console.run("belfry:topic-create --visibility-timeout 120 --retention 600 --max-message-size 2048 --quota 9999"
                + " --quota-mode Reject --dead-letter-topic faults --max-receive-count 3 --attribute"
                + " 'OpaqueData=a=b c' work");

        assertThat(console.run(
                        "belfry:topic-create --attribute MessageRetentionPeriod= --attribute VisibilityTimeout=5 work"))
                .isEqualTo("Updated the topic work.");
        assertThat(console.run("belfry:topic-create work")).isEqualTo("The topic work exists already.");
        assertThat(done(broker.topics().meta("work")).attributes())
                .containsAllEntriesOf(Map.of(
                        "VisibilityTimeout",
                        "5",
                        "MessageRetentionPeriod",
                        "2000000000",
                        "MaximumMessageSize",
                        "2048",
                        "QuotaBytes",
                        "9999",
                        "QuotaMode",
                        "reject",
                        "DeadLetterTopic",
                        "faults",
                        "MaxReceiveCount",
                        "3",
                        "OpaqueData",
                        "a=b c"));
    }

    @Test
    void consumersAreMadeMovedListedAndDeleted() throws Exception {
        console.run("belfry:topic-create --replay 600 --no-consumer work; belfry:topic-bind work t");
        console.run(
                "belfry:publish --guarantee at-least-once t '{\"a\":\"x\"}'; belfry:publish --guarantee at-least-once t '{\"a\":\"y\"}'");

        assertThat(console.run("belfry:consumer-create work late"))
                .isEqualTo("Created the consumer late of the topic work, with 0 messages to read.");
        console.run(
                "belfry:consumer-create --from 2001-01-01T00:00:00+01:00 --filter '{\"payload\":{\"a\":\"x\"}}' work picky");
        assertThat(console.run("belfry:consumer-create --from start work late")).contains("has not moved");
        assertThat(console.run("belfry:consumer-seek late start")).contains("2 messages");

        assertThat(console.rows("belfry:consumers --json work"))
                .map(row -> List.of(row.get("name"), row.get("topic"), row.get("visible"), row.get("leased")))
                .containsExactly(List.of("late", "work", 2, 0), List.of("picky", "work", 1, 0));
        assertThat(console.run("belfry:topics work")).contains("Consumers: late (lag 2), picky (lag 1)");
        assertThat(console.atTerminal("xterm", "belfry:consumer-delete late", "y\r"))
                .contains("has yet to take 2 messages", "Deleted");
        assertThat(console.run("belfry:consumer-delete --force late")).isEqualTo("There is no consumer late.");
        console.assertFails("belfry:consumer-delete late", "belfry:consumers");
        console.assertFails("belfry:consumer-seek picky 2027-01-01", "with its zone");
        console.assertFails("belfry:consumer-create work faults", "There is a topic faults");
    }

    @Test
    void aBindingGathersWhatPassesItsFilterUntilItEnds() throws Exception {
        console.run("belfry:topic-bind --filter '{\"payload\":{\"/port\":\"3$\"}}' faults 'link.*'");
        publish(3);
        publish(4);

        assertThat(Json.write(console.rows("belfry:topics --json faults").get(0).get("bindings")))
                .isEqualTo("[{\"type\":\"link.*\",\"filter\":{\"payload\":{\"/port\":\"3$\"}}}]");
        assertThat(console.run("belfry:topics faults"))
                .contains(
                        "pushed 1, deleted 0",
                        "  VisibilityTimeout = 30",
                        "  link.* where {\"payload\":{\"/port\":\"3$\"}}");

        assertThat(console.run("belfry:topic-unbind faults 'link.*'"))
                .isEqualTo("Ended 1 binding of the topic faults.");
        publish(3);
        assertThat(bodies("faults")).singleElement().asString().contains("\"payload\":{\"port\":3}");
    }

    @Test
    void theListHasEveryFigureAndNoBody() throws Exception {
        push("secret one", "secret two", "secret three", "secret four");
        done(broker.topics()
                .trim("faults", done(broker.topics().list("faults", 2)).get(0).marker()));
        long bytes = done(broker.topics().meta("faults")).bytes();

        assertThat(console.rows("belfry:topics --json").get(0))
                .containsAllEntriesOf(Map.of(
                        "name",
                        "faults",
                        "visible",
                        2,
                        "leased",
                        1,
                        "bytes",
                        (int) bytes,
                        "pushed",
                        4,
                        "deleted",
                        1,
                        "expired",
                        0,
                        "dropped",
                        0,
                        "dead_lettered",
                        0,
                        "rejected",
                        0))
                .containsKeys("oldest_age_millis", "dropped_by_reason", "attributes", "bindings")
                .containsEntry("pusher", null)
                .containsEntry("problems", List.of());
        assertThat(console.run("belfry:topics --no-format")).matches("faults\t2\t1\t" + bytes + "\t\\d+\t0\t-");
        assertThat(console.run("belfry:topics; belfry:topics faults; belfry:topics --json"))
                .doesNotContain("secret");
    }

    @Test
    void dropsAreShownWithTheirReason() throws Exception {
        console.run("belfry:topic-create --quota 1024 --quota-mode drop-oldest faults");
        push("x".repeat(600));
        push("y".repeat(600));

        assertThat(console.run("belfry:topics faults")).contains("dropped 1 (quota 1)");
        assertThat(console.run("belfry:topics --json")).contains("\"dropped\":1", "\"quota\":1");
    }

    @Test
    void peekingTakesNothingAndKeepsBodiesHarmless() throws Exception {
        String body = "one\r\ntwo\u009b2J\u202e" + "x".repeat(300);
        done(broker.topics()
                .push(
                        "faults",
                        Message.of(
                                body,
                                Map.of(
                                        "text",
                                        MessageAttribute.of("String", "v"),
                                        "raw",
                                        MessageAttribute.of("Binary", new byte[] {1, 2})))));
        push("second", "third");
        done(broker.topics().list("faults", 1));

        List<Map<String, Object>> rows = console.rows("belfry:topic-peek --max 2 --json faults");

        assertThat(rows).extracting(row -> row.get("body")).containsExactly(body, "second");
        assertThat(rows.get(0))
                .containsEntry("leased", true)
                .containsEntry("receives", 1)
                .containsEntry(
                        "attributes",
                        Map.of(
                                "text",
                                Map.of("type", "String", "value", "v"),
                                "raw",
                                Map.of("type", "Binary", "base64", "AQI=")));
        assertThat(console.run("belfry:topic-peek faults"))
                .contains("one\\u000d\\u000atwo\\u009b2J\\u202ex", "x...")
                .doesNotContain("x".repeat(200));
        assertThat(console.run("belfry:topic-peek --no-format faults"))
                .contains("x".repeat(300))
                .hasLineCount(3);
        assertThat(done(broker.topics().meta("faults")).visible()).isEqualTo(2);
    }

    @Test
    void aScriptIsNotAsked() throws Exception {
        push("a", "b");

        assertThat(console.run("belfry:topic-purge faults")).isEqualTo("Deleted 2 messages from the topic faults.");
        assertThat(console.atTerminal("dumb", "belfry:topic-delete faults", "no\n"))
                .contains("Deleted the topic faults.");
        assertThat(console.run("belfry:topic-delete --force faults")).isEqualTo("There is no topic faults.");
        assertThat(console.run("belfry:topics --json")).isEqualTo("[]");
    }

    @Test
    void aPersonIsAskedUnlessItIsForced() throws Exception {
        push("a", "b");

        for (String command : List.of("belfry:topic-purge faults", "belfry:topic-delete faults")) {
            for (String keys : List.of("no\n", "\n", "\004")) {
                assertThatThrownBy(() -> console.atTerminal("xterm", command, keys))
                        .hasMessageContaining("nothing was changed");
            }
        }
        assertThat(console.atTerminal("xterm", "belfry:topic-purge faults", "Yes\n"))
                .contains("Empty the topic faults, which holds 2 messages?", "Deleted 2 messages");
        assertThat(console.atTerminal("xterm", "belfry:topic-delete --force faults", "no\n"))
                .contains("Deleted the topic")
                .doesNotContain("yes/no");
    }

    @Test
    void aBucketsChangesReachTheTopicIfEveryConstraintHolds() throws Exception {
        console.run("belfry:bucket-name switches operational /topology/switches");
        console.run("belfry:bucket-bind --event 's3:ObjectCreated:*' --prefix core- --suffix 1 --regex '[a-z]+-[0-9]+' "
                + "--attribute vendor=acme --tag site=ams switches faults");
        String object = " '{\"vendor\":\"acme\",\"tags\":{\"site\":\"ams\"}}'";

        console.run("belfry:data-put operational /topology/switches/core-1" + object);
        console.run("belfry:data-put operational /topology/switches/edge-1" + object);
        console.run("belfry:data-put operational /topology/switches/core-11" + object.replace("ams", "fra"));
        console.run("belfry:data-delete operational /topology/switches/core-1");

        assertThat(bodies("faults"))
                .singleElement()
                .asString()
                .contains("\"key\":\"core-1\"", "\"configurationId\":\"faults\"");
        assertThat(console.run("belfry:buckets --json")).isEqualTo("""
            [{"name":"switches","store":"operational","path":"/topology/switches","bindings":[{"id":"faults",\
            "topic":"faults","events":["s3:ObjectCreated:*"],"prefix":"core-","suffix":"1","regex":"[a-z]+-[0-9]+",\
            "attributes":{"vendor":"acme"},"tags":{"site":"ams"}}]}]\
            """);
    }

    @Test
    void bindingsAreListedAndEndedByTheirIds() throws Exception {
        console.run("belfry:bucket-name ports config /a/ports");
        assertThat(console.run("belfry:bucket-bind --id all --suffix 1 ports faults"))
                .doesNotContain("replaced");
        assertThat(console.run("belfry:bucket-bind --id all ports faults")).contains("replaced");
        console.run("belfry:bucket-bind --id some --prefix 'eth 0' --tag up=true ports faults");

        assertThat(console.run("belfry:buckets --no-format").lines())
                .containsExactly(
                        "ports\tconfig\t/a/ports\tall\tfaults\tall\t-",
                        "ports\tconfig\t/a/ports\tsome\tfaults\tall\tprefix eth 0, tag up=true");

        console.run("belfry:bucket-unbind ports all; belfry:bucket-unbind ports some");
        assertThat(console.run("belfry:buckets --no-format")).isEqualTo("ports\tconfig\t/a/ports\t-\t-\t-\t-");
        console.run("belfry:bucket-forget ports");
        assertThat(console.run("belfry:buckets --json")).isEqualTo("[]");
    }

    @Test
    void wordsThatLookLikeNumbersStayAsTyped() throws Exception {
        console.run("belfry:topic-create 007; belfry:bucket-name 1e3 config /a");
        console.run("belfry:bucket-bind --id 1.10 --prefix 010 --suffix .50 1e3 007");

        assertThat(console.run("belfry:buckets --no-format"))
                .isEqualTo("1e3\tconfig\t/a\t1.10\t007\tall\tprefix 010, suffix .50");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        topic-create 'a b'                                       | letters, digits
        topic-create --visibility-timeout 1h faults              | VisibilityTimeout
        topic-create --attribute Colour=red faults               | Colour
        topic-create --attribute amqp://u:hunter2@h faults       | needs KEY=VALUE
        topic-create --attribute a=1 --attribute a=2 faults      | gives a twice
        topic-create --quota 2000 --attribute QuotaBytes=1 faults | Keep one
        topic-create --push-endpoint @absent.txt faults          | no such file
        topic-bind missing t                                     | topic-create
        topic-bind --filter {"payload":{"a":"b"}} faults t       | single quotes
        topic-bind --filter '{"event_type":"("}' faults t        | event_type
        topic-unbind faults t                                    | is not bound to t. belfry:topics faults
        topic-peek --max 1001 faults                             | from 1 to 1000
        topic-purge missing                                      | missing
        topic-delete missing                                     | There is no topic missing
        topics missing                                           | missing
        bucket-name b nowhere /a                                 | config
        bucket-name b config '/a/*'                              | give the parent
        bucket-bind absent faults                                | bucket-name
        bucket-bind --regex [a-z] absent faults                  | single quotes
        bucket-unbind absent x                                   | absent
        bucket-forget absent                                     | belfry:buckets lists them
        """)
    void aMistakeGetsOneLineThatNamesItAndChangesNothing(String command, String words) throws Exception {
        String before = console.run("belfry:topics --json; belfry:buckets --json");

        assertThatThrownBy(() -> console.run("belfry:" + command))
                .isInstanceOf(CommandException.class)
                .message()
                .contains(words)
                .doesNotContain("Exception", "\n", "hunter2");
        assertThat(console.run("belfry:topics --json; belfry:buckets --json")).isEqualTo(before);
    }

    @Test
    void completersOfferWhatExists() throws Exception {
        console.run("belfry:bucket-name ports config /a; belfry:bucket-bind --id all ports faults");
        var topics = new WordCompleter.Topics();
        var buckets = new WordCompleter.Buckets();
        var ids = new WordCompleter.BindingIds();
        topics.queues = services;
        buckets.queues = services;
        ids.queues = services;

        await().atMost(Duration.ofSeconds(60))
                .untilAsserted(() -> assertThat(Stream.of(topics, buckets, ids).flatMap(WordCompleter::words))
                        .containsExactly("faults", "ports", "all"));
    }

    @Test
    void withoutTheFeatureACommandSaysWhichToInstall() {
        console.close();
        var absent = new ConsoleQueues();
        console = new TestConsole(folder)
                .with(
                        List.of(TopicCreateCommand.class, BucketsCommand.class),
                        hosts.all().get(0).broker().view(),
                        absent);

        for (String command : List.of("belfry:topic-create t", "belfry:buckets")) {
            assertThatThrownBy(() -> console.run(command)).hasMessageContaining("feature:install belfry-queue");
        }
        assertThat(absent.topicNames()).isEmpty();
    }

    private void publish(int port) throws Exception {
        console.run("belfry:publish --guarantee at-least-once link.down '{\"port\":" + port + "}'");
    }

    private static void push(String... bodies) {
        done(broker.topics().push("faults", Stream.of(bodies).map(Message::of).toList()));
    }

    private List<Object> bodies(String topic) throws Exception {
        return console.rows("belfry:topic-peek --json " + topic).stream()
                .map(row -> row.get("body"))
                .toList();
    }

    private static <T> T done(CompletionStage<T> stage) {
        return stage.toCompletableFuture().join();
    }
}

package io.belfry.shell.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.belfry.model.internal.Json;
import io.belfry.node.DataSettings;
import io.belfry.node.StorageNode;
import io.belfry.shell.TestConsole;
import io.belfry.shell.data.BoundData;
import io.belfry.shell.data.ConsoleData;
import io.belfry.shell.listening.ConsoleSubscriptions;
import io.belfry.testkit.internal.world.RealWorld;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;
import io.belfry.tree.state.Trees;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The data commands, on a real lone member. */
@Timeout(120)
class DataTest {
    @TempDir
    Path folder;

    private TestHosts hosts;
    private StorageNode broker;
    private ConsoleSubscriptions subscriptions;
    private ConsoleData data;
    private TestConsole console;

    @BeforeEach
    void start() {
        hosts = new TestHosts(new RealWorld(), 1, Map.of());
        TestHost host = hosts.all().get(0);
        broker = StorageNode.start(host.broker().services(), DataSettings.parse(Map.of(), folder));
        subscriptions = new ConsoleSubscriptions(host.client());
        data = new ConsoleData(subscriptions);
        BoundData.bind(data, broker);
        data.bindBroker(broker.data("shell"));
        console = new TestConsole(folder)
                .with(
                        List.of(
                                DataCommitCommand.class,
                                DataPutCommand.class,
                                DataMergeCommand.class,
                                DataDeleteCommand.class,
                                DataGetCommand.class,
                                DataWatchCommand.class,
                                DataExportCommand.class,
                                DataImportCommand.class,
                                ShardsCommand.class,
                                SubscriptionsCommand.class,
                                UnsubscribeCommand.class),
                        host.broker().view(),
                        subscriptions,
                        data);
    }

    @AfterEach
    void stop() {
        console.close();
        subscriptions.close();
        broker.close();
        hosts.close();
    }

    @Test
    void writesPrintTheirRevisionAndAWatchGetsALineForEach() throws Exception {
        String id = console.run("belfry:data-watch --out changes --scope ONE Operational '/*'");

        assertThat(
                        console.run(
                                "belfry:data-commit operational '[{\"op\":\"put\",\"path\":\"/a\",\"value\":{\"b\":1,\"c\":null}}]'"))
                .isEqualTo("1");
        assertThat(console.run("belfry:data-merge operational /a '{\"b\":\"x\"}'"))
                .isEqualTo("2");
        assertThat(console.run("belfry:data-delete operational /a/c")).isEqualTo("3");
        assertThat(console.run("belfry:data-put config /n 7")).isEqualTo("4");

        assertThat(console.run("belfry:data-get operational /")).isEqualTo("{\"a\":{\"b\":\"x\"}}");
        assertThat(console.run("belfry:data-get --local config /n")).isEqualTo("7");
        assertThat(console.run("belfry:data-get config /n/nothing")).isEqualTo("null");
        await().untilAsserted(() -> assertThat(
                        Files.readString(folder.resolve("changes")).replace('"', '\''))
                .isEqualTo("""
                {'revision':0,'initial':true,'created':{},'updated':{},'removed':[],'original':{}}
                {'revision':1,'initial':false,'created':{'/a':{'b':1,'c':null},'/a/b':1,'/a/c':null},'updated':{},'removed':[],'original':{}}
                {'revision':2,'initial':false,'created':{},'updated':{'/a':{'b':'x','c':null},'/a/b':'x'},'removed':[],'original':{'/a':{'b':1,'c':null},'/a/b':1}}
                {'revision':3,'initial':false,'created':{},'updated':{'/a':{'b':'x'}},'removed':['/a/c'],'original':{'/a':{'b':'x','c':null},'/a/c':null}}
                """));
        assertThat(console.run("belfry:subscriptions --no-format")).contains("operational one /*\tleader\tnode-1", id);
        assertThat(console.run("belfry:shards --json"))
                .startsWith("[{\"name\":\"default\",\"leader\":\"node-1\",\"voters\":[\"node-1\"]");
        console.run("belfry:unsubscribe " + id);
        assertThat(console.run("belfry:subscriptions --json")).isEqualTo("[]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            data-commit config '[{"op":"put","path":"/a","value":1},{"op":"put","path":"b","value":1}]' | Operation 2: The path "b" does not start with /
            data-commit config '[{"op":"put","path":"/a"}]'              | "/a" has no "value"
            data-commit config '[{"op":"set","path":"/a","value":1}]'    | Use put, merge or delete
            data-commit config '[{"op":"delete","path":"/a","vale":1}]'  | the field "vale"
            data-commit config '{"op":"delete","path":"/a"}'             | must be an array
            data-commit config [{"op":"delete","path":"/a"}]             | was not quoted
            data-put running /a 1                                        | Use config or operational
            data-put config / 1                                          | must be an object
            data-put config /a word                                      | Not valid JSON
            data-delete config '/a/*'                                    | only belfry:data-watch takes
            data-get config /a//b                                        | empty step
            data-watch --out f --scope deep config /                     | Use one of base, one, subtree
            data-import missing.jsonl                                    | no such file
            """)
    void badInputIsRefusedWithItsCauseAndChangesNothing(String command, String message) throws Exception {
        assertThatThrownBy(() -> console.run("belfry:" + command)).hasMessageContaining(message);

        assertThat(console.run("belfry:data-get config /")).isEqualTo("{}");
    }

    @Test
    void anExportThatIsLargerThanATransactionIsImportedEqualOnlyWholeAndOnlyOverNothingUnlessAsked() throws Exception {
        Files.writeString(
                folder.resolve("part"),
                Json.write(IntStream.range(0, 3000)
                        .boxed()
                        .collect(Collectors.toMap(
                                n -> "k/" + n, n -> Map.of("text", "é".repeat(500), "none", Map.of())))));
        console.run(
                "belfry:data-put config /a/one @part; belfry:data-put config /a/two @part; belfry:data-put operational /up '[1.50,null]'");
        String trees = console.run("belfry:data-get config /; belfry:data-get operational /");
        console.run("belfry:data-export backup");
        List<String> lines = Files.readAllLines(folder.resolve("backup"));
        Files.write(folder.resolve("cut"), lines.subList(0, lines.size() - 1));
        console.run("belfry:data-put config /later 1");

        assertThatThrownBy(() -> console.run("belfry:data-export backup")).hasMessageContaining("add --force");
        assertThatThrownBy(() -> console.run("belfry:data-import backup"))
                .hasMessageContaining("The config tree is not empty");
        assertThatThrownBy(() -> console.run("belfry:data-import --replace cut"))
                .hasMessageContainingAll("not whole", "Nothing was imported");
        assertThat(console.run("belfry:data-get config /later")).isEqualTo("1");

        console.run("belfry:data-import --replace backup");

        assertThat(console.run("belfry:data-get config /; belfry:data-get operational /")
                        .equals(trees))
                .isTrue();
    }

    @Test
    void anImportThatIsOneBytePastTheQuotaIsRefusedBeforeItReplacesAnything() throws Exception {
        Files.writeString(
                folder.resolve("part"),
                Json.write(IntStream.range(0, 600)
                        .boxed()
                        .collect(Collectors.toMap(
                                n -> "k" + n, n -> Map.of("text", "x".repeat(500), "n", List.of(n, 1.5, 1L << 40))))));
        console.run("belfry:data-put config /a/b/one @part; belfry:data-put config /a/small true;"
                + " belfry:data-put config /a/two @part; belfry:data-put operational /up @part");
        console.run("belfry:data-export backup");
        long needed = ((Trees) broker.data("test").localSnapshot()).weight();
        console.run("belfry:data-put config / '{\"kept\":1}'");

        broker.apply(DataSettings.parse(Map.of("trees.max.bytes", String.valueOf(needed - 1)), folder));
        assertThatThrownBy(() -> console.run("belfry:data-import --replace backup"))
                .hasMessageContainingAll(
                        "would take " + needed + " bytes",
                        "limit of " + (needed - 1),
                        "trees.max.bytes",
                        "Nothing was imported");
        assertThat(console.run("belfry:data-get config /")).isEqualTo("{\"kept\":1}");

        broker.apply(DataSettings.parse(Map.of("trees.max.bytes", String.valueOf(needed)), folder));
        console.run("belfry:data-import --replace backup");
        assertThat(console.run("belfry:data-get config /a/small")).isEqualTo("true");
    }
}

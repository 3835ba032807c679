package io.belfry.inputs;

import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;
import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Priority;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataTransaction;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.Unpacker;
import io.belfry.http.Calls;
import io.belfry.http.wire.Form;
import io.belfry.inputs.link.PatchTarget;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.EventFile;
import io.belfry.model.internal.EventLimits;
import io.belfry.model.internal.Json;
import io.belfry.push.endpoint.AllowList;
import io.belfry.testkit.TestCluster;
import io.belfry.tree.state.TreeMachine;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Ten times the input costs about ten times as much. The measure is bytes allocated, on all threads. */
class ScaleTest {
    /** Buffers that double and trees that deepen add a little; what is quadratic comes near 100. */
    private static final double MOST = 20;

    private record Work(String name, int usual, Probes.Attempt attempt) {}

    @TestFactory
    Stream<DynamicTest> tenTimesTheSizeCostsAboutTenTimesAsMuch() {
        Calls.prepare();
        return Stream.of(
                        new Work("JSON", 2000, n -> Json.write(Json.parse(Json.write(members(n))))),
                        new Work("an event's codec", 2000, ScaleTest::encodeAndDecode),
                        new Work("a file of events", 500, ScaleTest::readEvents),
                        new Work(
                                "compiling a filter",
                                6,
                                n -> Probes.compile(Probes.many(n, i -> "(?i)port-[0-9]+/" + i))),
                        new Work(
                                "matching",
                                20_000,
                                n -> assertFalse(
                                        CompiledFilter.wholeMatch("(x+x+)+y").test(Probes.x(n)))),
                        new Work("a message in frames", 500_000, ScaleTest::packAndUnpack),
                        new Work(
                                "a form",
                                99,
                                n -> Form.ofQuery(Probes.joined(n, i -> "&a." + i + "=" + Probes.x(2000)))
                                        .texts("a", "a")),
                        new Work(
                                "XML",
                                1500,
                                n -> Calls.bucket(
                                        "PUT", ("<a>" + "<b>text&amp;</b>".repeat(n) + "</a>").getBytes(UTF_8))),
                        new Work(
                                "an allow-list",
                                200,
                                n -> AllowList.parse(Probes.joined(n, i -> "host" + i + ".example,"))),
                        new Work("a commit and its snapshot", 2000, ScaleTest::commitAndSnapshot),
                        new Work("reads between writes", 100, ScaleTest::readAndWrite),
                        new Work("pushing and receiving", 3000, n -> Probes.apply(1, Probes.receives(n, 1))),
                        new Work(
                                "subscriptions, spread and closed",
                                200,
                                n -> subscribe(n, i -> "t" + i, Selectors.all())),
                        new Work("instances of one group", 200, n -> subscribe(n, i -> "t", Selectors.roundRobin())),
                        new Work("the same under by-key", 200, n -> subscribe(n, i -> "t", Selectors.byKey("/id"))))
                .map(work -> dynamicTest(
                        work.name(),
                        () -> assertThat(growthOf(work)).as(work.name()).isLessThan(MOST)));
    }

    /** The exception: this is quadratic, in RE2/J too, and is kept small by the limit on a pattern's length. */
    @Test
    void aPatternOfAsManyDifferentCharactersAsFitAllocatesTensOfMegabytesToCompile() throws Exception {
        String pattern = Probes.joined(1024, i -> Character.toString(0x4E00 + 2 * i));
        CompiledFilter.wholeMatch("a+");

        long allocated = Allocation.during(
                () -> assertTrue(CompiledFilter.wholeMatch(pattern).test(pattern)));

        System.out.printf("the widest pattern: %,d bytes%n", allocated);
        assertThat(allocated).isLessThan(64 << 20);
    }

    @Test
    void theMeasureShowsWhatIsQuadratic() throws Exception {
        var copying = new Work(
                "copying", 300, n -> Probes.many(n, i -> Probes.x(i * 10).length()));

        assertThat(growthOf(copying)).isGreaterThan(2 * MOST);
    }

    private static double growthOf(Work work) throws Exception {
        work.attempt().with(work.usual());
        long usual = Allocation.during(() -> work.attempt().with(work.usual()));
        long tenfold = Allocation.during(() -> work.attempt().with(10 * work.usual()));
        System.out.printf("%s: %,d bytes, and %.1f times that%n", work.name(), usual, (double) tenfold / usual);
        return (double) tenfold / usual;
    }

    private static Map<String, Object> members(int count) {
        return IntStream.range(0, count).boxed().collect(Collectors.toMap(i -> "port-" + i, i -> Map.of("speed", i)));
    }

    private static void encodeAndDecode(int count) {
        byte[] bytes = BrokerEvent.of(
                        JsonNotification.of("t", members(count)), MessageProperties.defaults(), "node-1", 1, 2, 3)
                .encode(EventLimits.DEFAULT);
        assertEquals(
                count,
                BrokerEvent.received(bytes, Priority.NORMAL, Guarantee.AT_MOST_ONCE, 1)
                        .payload()
                        .size());
    }

    private static void readEvents(int count) throws IOException {
        byte[] text = "{\"port\":3}\n".repeat(count).getBytes(UTF_8);
        try (var file = EventFile.read("file", new ByteArrayInputStream(text), EventLimits.DEFAULT, Optional.of("t"))) {
            for (int line = 1; line <= count; line++) {
                assertEquals(line, file.next().line());
            }
        }
    }

    private static void packAndUnpack(int bytes) {
        List<Integer> sizes = new ArrayList<>();
        var unpacker = new Unpacker(message -> sizes.add(message.remaining()));
        PatchTarget.pack(List.of(new byte[bytes]), 4096)
                .forEach(body -> unpacker.read(new FrameReader(body.toByteArray())));
        assertEquals(List.of(bytes), sizes);
    }

    private static void commitAndSnapshot(int count) throws IOException {
        var trees = new TreeMachine();
        trees.apply(SampleCommands.put(DataPath.of("ports"), members(count)));
        var image = new ByteArrayOutputStream();
        trees.capture().write(new DataOutputStream(image));
        trees.restore(new DataInputStream(new ByteArrayInputStream(image.toByteArray())));
        assertEquals(1, trees.revision());
    }

    private static void readAndWrite(int count) {
        DataTransaction transaction = SharedMember.DATA.newTransaction();
        for (int i = 0; i < count; i++) {
            DataPath path = DataPath.of("scale", "n" + i);
            assertEquals(
                    Optional.of(i), join(transaction.put(OPERATIONAL, path, i).read(OPERATIONAL, path)));
        }
    }

    private static void subscribe(int count, IntFunction<String> name, Selector selector) {
        try (TestCluster cluster = TestCluster.simulated(2, 1, Map.of())) {
            var all = Probes.many(
                    count,
                    i -> cluster.node(1)
                            .broker()
                            .subscribe(name.apply(i))
                            .group(name.apply(i))
                            .selector(selector)
                            .to(event -> {}));
            cluster.await(all.get(count - 1).spread());
            all.forEach(registration -> registration.close());
            cluster.settle();
        }
    }
}

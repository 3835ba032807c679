package io.belfry.testkit;

import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.belfry.api.JsonCodec;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataException;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataSnapshot;
import io.belfry.api.data.PathPattern;
import io.belfry.api.data.ValueChanges;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@WithCluster(simulated = true)
class RecordsTest {
    private static final DataPath CORE = DataPath.of("switches", "core");
    private static final PathPattern SWITCHES = PathPattern.parse("/switches/*");

    enum Role {
        CORE,
        EDGE
    }

    record Port(int number, boolean up) {}

    record Switch(Role role, Map<String, Port> ports, Optional<String> site) {}

    record Count(int value) {
        static Optional<Count> next(Optional<Count> now) {
            return Optional.of(new Count(now.map(Count::value).orElse(0) + 1));
        }
    }

    private final Switch core = new Switch(Role.CORE, Map.of("eth0", new Port(1, true)), Optional.of("ams"));

    private TestCluster cluster;
    private DataBroker data;

    @BeforeEach
    void take(TestCluster given) {
        cluster = given;
        data = cluster.node(1).data();
    }

    @Test
    void aRecordBecomesNodesAndIsReadBackOnAnyMember() {
        put(CORE, core);

        DataBroker other = cluster.node(2).data();
        assertThat(cluster.await(other.read(OPERATIONAL, CORE, Switch.class))).contains(core);
        assertThat(cluster.await(other.read(OPERATIONAL, DataPath.parse("/switches/core/ports/eth0/number"))))
                .contains(1);
        assertThat(cluster.await(other.newTransaction().read(OPERATIONAL, CORE.child("role"), Role.class)))
                .contains(Role.CORE);
        assertThat(cluster.await(other.read(OPERATIONAL, CORE.child("none"), Switch.class)))
                .isEmpty();
    }

    @Test
    void aMapOfRecordsIsWrittenAtOnceAndReadAsChildren() {
        put(DataPath.of("switches"), Map.of("core", core));

        DataSnapshot trees = cluster.await(data.snapshot());
        assertThat(trees.children(OPERATIONAL, DataPath.of("switches"), Switch.class))
                .isEqualTo(Map.of("core", core));
        assertThat(trees.children(OPERATIONAL, DataPath.of("none"), Switch.class))
                .isEmpty();
    }

    @Test
    void aValueThatDoesNotFitNamesThePathAndTheField() {
        put(CORE, Map.of("ports", Map.of("eth0", Map.of("number", "one"))));

        assertThatThrownBy(() -> cluster.await(data.read(OPERATIONAL, CORE, Switch.class)))
                .cause()
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("/switches/core", "RecordsTest$Switch", "at /ports/eth0/number", "\"one\"");
    }

    @Test
    void updatesOfOnePathFromEveryMemberAllCountAndEachMembersKeepTheirOrder() {
        List<List<CompletionStage<Optional<Count>>>> byMember =
                List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < 3000; i++) {
            byMember.get(i % 3).add(cluster.node(1 + i % 3).data().update(OPERATIONAL, CORE, Count.class, Count::next));
            cluster.pass(Duration.ofNanos(100_000));
        }

        for (var updates : byMember) {
            assertThat(updates.stream()
                            .map(update -> cluster.await(update).orElseThrow().value()))
                    .isSorted()
                    .doesNotHaveDuplicates();
        }
        assertThat(cluster.await(data.read(OPERATIONAL, CORE, Count.class))).contains(new Count(3000));
    }

    @Test
    void aMemberThatLagsStillGetsItsUpdateInWhileAnotherNeverStops() {
        AtomicBoolean done = new AtomicBoolean();
        TestNode leader = cluster.leader();
        keepUpdating(leader.data(), done);
        keepUpdating(leader.data(), done);

        DataBroker follower =
                cluster.node(leader.name().equals("node-1") ? 2 : 1).data();
        for (int i = 0; i < 20; i++) {
            assertThat(cluster.await(follower.update(OPERATIONAL, CORE, Count.class, Count::next)))
                    .isPresent();
        }
        done.set(true);
    }

    @Test
    void anUpdateKeepsWhatOnlyAnotherVersionOfTheRecordKnows() {
        put(
                CORE,
                Map.of(
                        "role",
                        "CORE",
                        "vendor",
                        "acme",
                        "ports",
                        Map.of(
                                "eth0", Map.of("number", 1, "up", true, "speed", 100),
                                "eth1", Map.of("number", 2, "up", true))));

        cluster.await(data.update(
                OPERATIONAL,
                CORE,
                Switch.class,
                now -> now.map(it -> new Switch(Role.EDGE, Map.of("eth0", new Port(1, false)), it.site()))));

        assertThat(cluster.node(1)
                        .codec()
                        .format(cluster.await(data.read(OPERATIONAL, CORE)).orElseThrow()))
                .isEqualTo(
                        "{\"ports\":{\"eth0\":{\"number\":1,\"speed\":100,\"up\":false}},\"role\":\"EDGE\",\"site\":null,\"vendor\":\"acme\"}");
    }

    record Peers(Map<InetAddress, Port> ports, Optional<Shape> shape) {}

    sealed interface Shape {}

    record Ring(int size) implements Shape {}

    record Star(int arms) implements Shape {}

    @Test
    void anUpdateFindsMapKeysHoweverTheyAreSpeltAndReplacesACase() throws Exception {
        Map<String, Object> port = Map.of("number", 1, "up", true, "speed", 100);
        put(CORE, Map.of("ports", Map.of("::1", port, "fe80::1", port), "shape", Map.of("Ring", Map.of("size", 3))));
        Peers next = new Peers(Map.of(InetAddress.getByName("fe80::1"), new Port(2, true)), Optional.of(new Star(4)));

        cluster.await(data.update(OPERATIONAL, CORE, Peers.class, now -> Optional.of(next)));

        assertThat(cluster.await(data.read(OPERATIONAL, CORE, Peers.class))).contains(next);
        assertThat(cluster.await(data.read(OPERATIONAL, DataPath.parse("/switches/core/ports/fe80::1/speed"))))
                .contains(100);
    }

    @Test
    void whatCouldNotBeReadBackIsNotWritten() {
        assertThatThrownBy(() -> data.update(OPERATIONAL, CORE, Shape.class, now -> Optional.of(new Ring(1))))
                .hasMessageContaining("put the interface in a record");
        assertThatThrownBy(() -> data.newTransaction().merge(OPERATIONAL, CORE, core))
                .hasMessageContaining("by put or update");
    }

    @Test
    void anUpdateWritesNoEqualValueAndDeletesForNone() {
        put(CORE, core);

        cluster.await(data.update(OPERATIONAL, CORE, Switch.class, now -> now));
        assertThat(cluster.await(data.snapshot()).revision()).isEqualTo(1);

        assertThat(cluster.await(data.update(OPERATIONAL, CORE, Switch.class, now -> Optional.empty())))
                .isEmpty();
        assertThat(cluster.await(data.read(OPERATIONAL, CORE))).isEmpty();
    }

    @Test
    void anUpdateThatThrowsFailsAlone() {
        var before = data.update(OPERATIONAL, CORE, Count.class, Count::next);
        var thrown = data.update(OPERATIONAL, CORE, Count.class, now -> {
            throw new IllegalStateException("no");
        });
        var after = data.update(OPERATIONAL, CORE, Count.class, Count::next);

        assertThat(cluster.await(before)).contains(new Count(1));
        assertThatThrownBy(() -> cluster.await(thrown)).hasRootCauseMessage("no");
        assertThat(cluster.await(after)).contains(new Count(2));
    }

    @Test
    void anUpdateInAMinorityFailsAndChangesNothing() {
        cluster.partition(1);

        assertThatThrownBy(() -> cluster.await(data.update(OPERATIONAL, CORE, Count.class, Count::next)))
                .cause()
                .hasFieldOrPropertyWithValue("reason", DataException.Reason.UNAVAILABLE);

        cluster.heal();
        assertThat(cluster.await(data.read(OPERATIONAL, CORE))).isEmpty();
    }

    @Test
    void aTypedListenerGetsEachWatchedNodeAsARecord() {
        put(CORE, core);
        List<ValueChanges<Switch>> heard = listen();

        put(DataPath.parse("/switches/core/ports/eth0/up"), false);
        cluster.await(data.newTransaction().delete(OPERATIONAL, CORE).commit());
        cluster.settle();

        Switch down = new Switch(Role.CORE, Map.of("eth0", new Port(1, false)), Optional.of("ams"));
        assertThat(heard)
                .extracting(
                        ValueChanges::isInitial, ValueChanges::changed, ValueChanges::removed, ValueChanges::original)
                .containsExactly(
                        tuple(true, Map.of(CORE, core), Set.of(), Map.of()),
                        tuple(false, Map.of(CORE, down), Set.of(), Map.of(CORE, core)),
                        tuple(false, Map.of(), Set.of(CORE), Map.of(CORE, down)));
    }

    @Test
    void aMisfitHoldsATypedListenerUntilItIsMendedAndIsLoggedWithoutItsValue() {
        List<ValueChanges<Switch>> heard = listen();
        DataPath edge = DataPath.of("switches", "edge");

        put(CORE, Map.of("role", "secret"));
        put(edge, core);
        cluster.pass(Duration.ofSeconds(20));
        assertThat(heard).hasSize(1);
        assertThat(Logs.thrown())
                .isNotEmpty()
                .allSatisfy(thrown -> assertThat(thrown.toString())
                        .contains("/switches/core", "at /role")
                        .doesNotContain("secret"));

        put(CORE, core);
        cluster.settle();
        assertThat(heard).flatMap(changes -> changes.changed().keySet()).containsExactly(edge, CORE);
    }

    @Test
    void theCodecReadsAndWritesText() {
        JsonCodec codec = cluster.node(1).codec();

        assertThat(codec.format(new Port(1, true))).isEqualTo("{\"number\":1,\"up\":true}");
        assertThat(codec.parse(codec.format(core), Switch.class)).isEqualTo(core);
        assertThat(codec.fromJson(codec.toJson(core), Switch.class)).isEqualTo(core);
        assertThatThrownBy(() -> codec.parse("{\"number\":1.5}", Port.class)).hasMessageContaining("at /number, 1.5");
        assertThatThrownBy(() -> codec.parse("{", Port.class)).hasMessageContaining("it is not JSON");
        assertThatThrownBy(() -> codec.parse("null", Port.class)).hasMessageContaining("expected a value");
    }

    @Test
    void whatWasCommittedOutlivesACrashOfEveryMember() {
        put(CORE, core);

        IntStream.rangeClosed(1, 3).forEach(node -> cluster.node(node).crash());
        IntStream.rangeClosed(2, 3).forEach(node -> cluster.node(node).start());

        assertThat(cluster.await(cluster.node(3).data().read(OPERATIONAL, CORE, Switch.class)))
                .contains(core);
    }

    private void keepUpdating(DataBroker on, AtomicBoolean done) {
        if (!done.get()) {
            var unused = on.update(OPERATIONAL, CORE, Count.class, Count::next).thenRun(() -> keepUpdating(on, done));
        }
    }

    private List<ValueChanges<Switch>> listen() {
        List<ValueChanges<Switch>> heard = new ArrayList<>();
        cluster.await(data.watch(OPERATIONAL, SWITCHES)
                .selector(Selectors.all())
                .to(Switch.class, heard::add)
                .spread());
        return heard;
    }

    private void put(DataPath path, Object value) {
        cluster.await(data.newTransaction().put(OPERATIONAL, path, value).commit());
    }
}

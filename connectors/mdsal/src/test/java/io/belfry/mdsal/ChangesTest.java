package io.belfry.mdsal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.opendaylight.mdsal.common.api.LogicalDatastoreType.CONFIGURATION;

import io.belfry.api.Selectors;
import io.belfry.mdsal.BridgeReport.State;
import io.belfry.model.internal.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangesTest extends WholeControllers {
    private static final String TYPE = "mdsal.change.nodes";
    private static final String LOGIN =
            "'netconf-node-topology:netconf-node':{'host':'h','login-password':{'username':'u','password':'hunter2'}}";

    private final List<Map<String, Object>> heard = new CopyOnWriteArrayList<>();

    @Test
    void aWriteIsOneEventInTheClusterAndHasNoPassword() {
        write("old", "'note':'x'");
        watch(Topology.NODES);

        write("a/b c", LOGIN);
        merge(CONFIGURATION, "other", "elsewhere", "'note':'x'");
        write("old", "'note':'x'");
        write("old", "'note':'y'");
        commit(transaction -> transaction.delete(CONFIGURATION, Topology.pathOf("old")));
        awaitLast("deleted old");

        assertThat(told())
                .containsExactly("gap", "present old", "synced", "created a/b c", "updated old", "deleted old");
        assertThat(heard.get(3))
                .containsEntry("store", "config")
                .containsEntry("path", "/network-topology:network-topology/topology=main/node=a%2Fb%20c")
                .containsEntry("keys", Map.of("topology-id", "main", "node-id", "a/b c"))
                .containsEntry(
                        "data",
                        json(
                                "{'network-topology:node':[{'node-id':'a/b c','netconf-node-topology:netconf-node':{'host':'h'}}]}"));
        assertThat(heard.getLast()).doesNotContainKey("data");
        assertThat(all)
                .map(controller -> controller.row(TYPE).orElseThrow().out())
                .containsExactlyInAnyOrder(State.ACTIVE, State.STANDBY, State.STANDBY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            topology/node=n/port=1,*                                       |                           | {'network-topology:port':[{'slot':1,'number':2,'up':true}]}
            topology/node/port=*,2/up/                                     |                           | {'network-topology:up':true}
            topology/node/netconf-node-topology:netconf-node/login-password |                           | {}
            topology/node/netconf-node-topology:netconf-node/login-password | keep=login-password       | {'netconf-node-topology:login-password':{'username':'u'}}
            topology/node/netconf-node-topology:netconf-node/login-password/username |                  | {}
            topology/node/netconf-node-topology:netconf-node               | omit=host                 | {'netconf-node-topology:netconf-node':{}}
            """)
    void aPathMayEndAtAnyKindOfNode(String path, String option, String data) {
        write("n", LOGIN + ",'port':[{'slot':1,'number':2,'up':true},{'slot':2,'number':1,'up':false}]");

        watch(
                "http://127.0.0.1:8181/rests/data/network-topology:network-topology/" + path,
                option == null ? new String[0] : option.split("="));

        assertThat(heard)
                .hasSize(3)
                .element(1)
                .extracting(payload -> payload.get("data"))
                .isEqualTo(json(data));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /inventory:nodes/node                                 | the module inventory is not installed
            /network-topology:network-topology/node               | there is no node network-topology:node in network-topology
            /network-topology:network-topology=1                  | network-topology has no key
            /network-topology:network-topology/topology/node/port=1 | port has the keys slot,number
            /network-topology:network-topology/topology/node/netconf-node-topology:netconf-node/credentials | there is no node
            /network-topology:network-topology/topology/node/netconf-node-topology:netconf-node/connection-status | Set its store to operational
            """)
    void aPathThatTheModelsLackIsAProblem(String path, String problem) {
        startWhole(Map.of(), Map.of("rule.nodes.path", path));

        assertThat(one.bridge.report().problems()).singleElement().asString().contains("Rule nodes", problem);
    }

    @Test
    void aSuccessorTellsOfAGapAndThenThePresentStateUnderALaterEpoch() {
        watch(Topology.NODES);
        write("kept", "'note':'x'");
        awaitLast("created kept");

        publisher().bridge.use(null);
        awaitLast("synced");
        write("later", "'note':'x'");
        awaitLast("created later");

        assertThat(told())
                .containsExactly("gap", "synced", "created kept", "gap", "present kept", "synced", "created later");
        assertThat(((Number) heard.get(3).get("epoch")).longValue())
                .isGreaterThan(((Number) heard.get(2).get("epoch")).longValue());
    }

    @Test
    void changesThatFindNoRoomBecomeAGapAndTheSubscriberEndsWithTheDatastoresState() {
        startWhole(
                Map.of("pending.max.bytes", 8192),
                // Far more changes than may be unconfirmed, so that some wait even if the backlog fills first.
                Map.of("rule.nodes.path", Topology.NODES, "backlog.max.bytes", "12288"));
        var release = new CompletableFuture<Void>();
        subscribe(three, TYPE, Selectors.all(), event -> {
            heard.add(event.payload());
            if (event.payload().containsKey("path")) {
                release.join();
            }
        });
        awaitLast("synced");

        numbers(0, 300).forEach(number -> write("n" + number, "'note':'x'"));
        cluster.await(
                "the backlog to fill", () -> publisher().row(TYPE).orElseThrow().waiting() >= 5);
        release.complete(null);

        cluster.await("the whole state", () -> mirror().size() == 300);
        assertThat(told()).filteredOn("gap"::equals).hasSizeGreaterThan(1);
    }

    @Test
    void whatASubscriberFailedIsMadeUpForOnceItCanTakeIt() {
        startWhole(Map.of("listener.attempts", 1), Map.of("rule.nodes.path", Topology.NODES));
        var failing = new AtomicBoolean();
        subscribe(three, TYPE, Selectors.singleton(), event -> {
            if (failing.getAndSet(false)) {
                throw new IllegalStateException("Not now");
            }
            heard.add(event.payload());
        });
        awaitLast("synced");

        failing.set(true);
        write("missed", "'note':'x'");

        cluster.await("the present state", () -> heard.size() == 5);
        assertThat(told()).containsExactly("gap", "synced", "gap", "present missed", "synced");
        assertThat(publisher().bridge.report().problems()).isEmpty();
    }

    @Test
    void aKeyThatNobodyOwnsIsAProblemAndItsStateComesOnceItIsClaimed() {
        startWhole(Map.of("absence.limit.millis", 200), Map.of("rule.nodes.path", Topology.NODES));
        var owner = subscribe(two, TYPE, Selectors.owner("/keys/node-id"), event -> heard.add(event.payload()));
        cluster.await(
                "the first gap",
                () -> all.stream()
                        .anyMatch(controller ->
                                controller.row(TYPE).orElseThrow().counts().get(BridgeCounter.GAPS) == 1));

        write("n", "'note':'x'");
        cluster.await(
                "the problem",
                () -> publisher().bridge.report().problems().toString().contains("has missed changes"));
        cluster.await(owner.claim("n"));
        awaitLast("present n");

        assertThat(told()).containsExactly("present n");
        assertThat(publisher().row(TYPE).orElseThrow().counts()).containsEntry(BridgeCounter.GAPS, 2L);
    }

    @Test
    void aNodeThatIsTooLargeForAnEventIsToldWithoutItsData() {
        startWhole(Map.of("event.max.bytes", 2048), Map.of("rule.nodes.path", Topology.NODES));
        listenEverywhere();

        numbers(0, 30).forEach(step -> write("n", "'note':'" + "x".repeat(1000 + 50 * step) + "'"));
        cluster.await("all of them", () -> heard.size() == 32);

        assertThat(heard.get(2)).containsKey("data");
        assertThat(heard.getLast()).containsEntry("truncated", true).doesNotContainKey("data");
        assertThat(publisher().row(TYPE).orElseThrow().counts()).containsEntry(BridgeCounter.UNSENT, 0L);
    }

    @Test
    void aBridgeWhoseRulesNeedTheDatastoreIsNotReadyWithoutIt() {
        startWhole(Map.of(), Map.of("rule.nodes.path", Topology.NODES));

        one.bridge.use(null);

        assertThat(one.bridge.isReady()).isFalse();
        assertThat(one.bridge.report().problems())
                .singleElement()
                .asString()
                .contains("wait for OpenDaylight's datastore");
    }

    private void watch(String path, String... option) {
        Map<String, String> rules = new HashMap<>(Map.of("rule.nodes.path", path));
        if (option.length > 0) {
            rules.put("rule.nodes." + option[0], option[1]);
        }
        startWhole(Map.of(), rules);
        listenEverywhere();
    }

    private void listenEverywhere() {
        assertThat(all)
                .as("ready controllers")
                .noneMatch(controller -> controller.row(TYPE).orElseThrow().out() == State.JOINING);
        subscribe(three, TYPE, Selectors.all(), event -> heard.add(event.payload()));
        awaitLast("synced");
    }

    private void write(String node, String members) {
        merge(CONFIGURATION, "main", node, members);
    }

    private Controller publisher() {
        return all.stream()
                .filter(controller -> controller
                        .row(TYPE)
                        .filter(row -> row.out() == State.ACTIVE)
                        .isPresent())
                .findAny()
                .orElseThrow();
    }

    private void awaitLast(String line) {
        cluster.await(line, () -> !heard.isEmpty() && told().getLast().equals(line));
    }

    private List<String> told() {
        return heard.stream()
                .map(payload -> payload.get("operation")
                        + (payload.get("keys") instanceof Map<?, ?> keys ? " " + keys.get("node-id") : ""))
                .toList();
    }

    /** What a subscriber knows that forgets all at a gap. */
    private Map<Object, Object> mirror() {
        Map<Object, Object> nodes = new HashMap<>();
        for (Map<String, Object> payload : heard) {
            if (payload.get("operation").equals("gap")) {
                nodes.clear();
            } else if (payload.containsKey("data")) {
                nodes.put(payload.get("path"), payload.get("data"));
            }
        }
        return nodes;
    }

    private static Object json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }
}

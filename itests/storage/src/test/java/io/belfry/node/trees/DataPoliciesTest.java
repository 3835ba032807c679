package io.belfry.node.trees;

import static io.belfry.node.trees.Members.eventually;
import static io.belfry.node.trees.Members.join;
import static io.belfry.node.trees.Samples.CONFIG;
import static io.belfry.node.trees.Samples.path;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.PathPattern;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Three members, which all tests share. Each test has a path of its own. */
@Execution(ExecutionMode.SAME_THREAD)
class DataPoliciesTest {
    private static Members members;

    @BeforeAll
    static void start(@TempDir Path base) {
        members = new Members(base, 3, Map.of()).up();
    }

    @AfterAll
    static void stop() {
        members.close();
    }

    @Test
    void everyMemberReadsWhatAnyHasJustCommitted() {
        for (int number = 0; number < 30; number++) {
            members.put(number % 3 + 1, "/read", number);
            assertThat(members.get((number + 1) % 3 + 1, "/read")).isEqualTo(number);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"all", "local"})
    void eachInstanceHearsWhatIsThereAndThenEveryCommit(String policy) {
        long first = members.put(1, "/" + policy + "/old", Map.of("n", 1));
        List<List<DataChangeEvent>> heard = watchOnAll("/" + policy + "/*", Selectors.parse(policy));

        List<Long> revisions = commit(policy, 20);

        assertThat(heard).allSatisfy(events -> {
            eventually()
                    .untilAsserted(() -> assertThat(events)
                            .map(DataChangeEvent::revision)
                            .startsWith(first)
                            .endsWith(revisions.toArray(Long[]::new))
                            .hasSize(21));
            assertThat(events.get(0).isInitial()).isTrue();
            assertThat(events.get(0).created()).isEqualTo(Map.of(DataPath.of(policy, "old"), Map.of("n", 1)));
        });
    }

    @Test
    void onlyTheOldestSingletonHearsAndItsSuccessorStartsFromWhatIsThere() {
        List<DataChangeEvent> oldest = new CopyOnWriteArrayList<>();
        var registration = members.data(2)
                .watch(CONFIG, PathPattern.parse("/single"))
                .group("g")
                .selector(Selectors.singleton())
                .to(oldest::add);
        join(registration.spread());
        List<DataChangeEvent> next = members.watch(3, "/single", Selectors.singleton());

        members.put(1, "/single", 1);
        eventually().until(() -> oldest.size() == 2);
        assertThat(members.get(3, "/single")).isEqualTo(1);
        assertThat(next).isEmpty();
        registration.close();

        eventually().until(() -> next.size() == 1);
        assertThat(next.get(0).isInitial()).isTrue();
        assertThat(next.get(0).created()).isEqualTo(Map.of(path("/single"), 1));
    }

    @ParameterizedTest
    @CsvSource({"round-robin, 20 20 20", "one, 0 0 60", "least-loaded,"})
    void aGroupThatSharesWorkHearsEachCommitOnceAndNoInitialEvent(String policy, String shares) {
        List<List<DataChangeEvent>> heard = watchOnAll("/" + policy, Selectors.parse(policy));

        List<Long> revisions = commit(policy, 60);

        eventually()
                .untilAsserted(
                        () -> assertThat(heard.stream().flatMap(List::stream).map(DataChangeEvent::revision))
                                .containsExactlyInAnyOrderElementsOf(revisions));
        if (shares != null) {
            assertThat(heard.stream()
                            .map(List::size)
                            .sorted()
                            .map(String::valueOf)
                            .collect(Collectors.joining(" ")))
                    .isEqualTo(shares);
        }
    }

    @ParameterizedTest
    @CsvSource({"by-key, 30", "by-key:/rack, 10"})
    void byKeySplitsAnEventByWatchedNodeAndKeepsEachKeyOnOneInstance(String policy, int keys) {
        String top = "/keyed" + keys;
        List<List<DataChangeEvent>> heard = watchOnAll(top + "/*", Selectors.parse(policy));

        for (int round = 0; round < 2; round++) {
            Map<String, Object> nodes = new HashMap<>();
            for (int node = 0; node < 30; node++) {
                nodes.put("n" + node, Map.of("rack", node % keys, "round", round));
            }
            members.put(1, top, nodes);
        }

        eventually().until(() -> heard.stream().mapToInt(List::size).sum() == 60);
        Stream<Object> keysByInstance = heard.stream()
                .flatMap(events -> events.stream()
                        .flatMap(event ->
                                Stream.concat(event.created().values().stream(), event.updated().values().stream()))
                        .filter(Map.class::isInstance)
                        .<Object>map(node -> ((Map<?, ?>) node).get("rack"))
                        .distinct());
        assertThat(keysByInstance).hasSize(keys).doesNotHaveDuplicates();
        assertThat(heard).filteredOn(events -> !events.isEmpty()).hasSizeGreaterThan(1);
    }

    @Test
    void aCustomSelectorSeesTheEventThoughTheLeaderHasNoInstance() {
        Selector byParity =
                (event, instances) -> List.of(instances.get((int) (((DataChangeEvent) event).revision() % 2)));
        List<List<DataChangeEvent>> heard = members.followers().stream()
                .map(number -> members.watch(number, "/custom", byParity))
                .toList();

        commit("custom", 20);

        for (int parity : List.of(0, 1)) {
            eventually()
                    .untilAsserted(() -> assertThat(heard.get(parity))
                            .hasSize(10)
                            .allMatch(event -> event.revision() % 2 == parity));
        }
    }

    @Test
    void anEventLargerThanAnyNotificationReachesAnotherMember() {
        List<DataChangeEvent> heard = members.watch(members.followers().get(0), "/large", Selectors.one());

        members.put(1, "/large", "x".repeat(3 << 20));

        eventually().until(() -> heard.size() == 1);
        assertThat((String) heard.get(0).created().get(path("/large"))).hasSize(3 << 20);
    }

    @Test
    void whatChangesWhileAGroupHasNoInstanceReachesItsNextOne() {
        var first = members.data(1)
                .watch(CONFIG, PathPattern.parse("/between"))
                .group("g")
                .selector(Selectors.roundRobin())
                .to(event -> {});
        join(first.spread());
        first.close();

        List<Long> revisions = commit("between", 10);
        List<DataChangeEvent> heard = members.watch(2, "/between", Selectors.roundRobin());

        eventually()
                .untilAsserted(() -> assertThat(heard)
                        .map(DataChangeEvent::revision)
                        .containsExactlyInAnyOrderElementsOf(revisions));
    }

    private static List<List<DataChangeEvent>> watchOnAll(String pattern, Selector selector) {
        return Stream.of(1, 2, 3)
                .map(number -> members.watch(number, pattern, selector))
                .toList();
    }

    private static List<Long> commit(String top, int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> members.put(number % 3 + 1, "/" + top + "/k" + number, number))
                .toList();
    }
}

package io.belfry.node.trees;

import static io.belfry.node.trees.Samples.CONFIG;
import static io.belfry.node.trees.Samples.eventOf;
import static io.belfry.node.trees.Samples.flatten;
import static io.belfry.node.trees.Samples.interest;
import static io.belfry.node.trees.Samples.path;
import static io.belfry.node.trees.Samples.step;
import static io.belfry.node.trees.Samples.treesOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.node.trees.Samples.Mirror;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.RetainedSize;
import io.belfry.tree.change.WatchScope;
import io.belfry.tree.node.Write;
import io.belfry.tree.state.Backlog;
import io.belfry.tree.state.TreeChange;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.TreeMachine;
import io.belfry.tree.state.Trees;
import io.belfry.tree.state.WatchGroup;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random transactions on a small tree, against a plain model of the trees and of the scopes. */
class ReplayTest {
    private static final List<String> NAMES = List.of("a", "b", "c/~");
    private static final List<String> PATTERNS = List.of("/", "/a", "/*", "/a/*", "/*/b", "/*/*/a");

    private Random random;

    static IntStream seeds() {
        return IntStream.range(0, 20);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void replayingAListenersEventsRebuildsTheWatchedSubtrees(int seed) {
        random = new Random(seed);
        WatchScope interest = interest(pick(PATTERNS), DataChangeScope.SUBTREE);
        Trees trees = treesOf(object(3));
        var mirror = new Mirror();
        mirror.apply(interest.initial(trees.configuration(), trees.revision()));

        for (int round = 0; round < 150; round++) {
            Trees seen = trees;
            TreeChange change = change(trees, transaction(trees));
            ChangeEvent event = eventOf(change, interest);
            trees = change.after();
            if (round % 10 == 0) {
                for (int missed = 0; missed < 5; missed++) {
                    trees = change(trees, transaction(trees)).after();
                }
                event = interest.merged(seen.configuration(), trees.configuration(), trees.revision());
            }
            if (event != null) {
                mirror.apply(event);
            }

            Map<DataPath, Object> watched = new HashMap<>();
            nodesOf(trees).forEach((path, value) -> {
                if (interest.pattern().matches(path)) {
                    flatten(path, value, watched);
                }
            });
            assertThat(mirror.nodes).isEqualTo(watched);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyScopeReportsWhatItsRuleSays(int seed) {
        random = new Random(seed);
        Trees trees = Trees.EMPTY;
        for (int round = 0; round < 100; round++) {
            List<TreeCommand.Step> steps = transaction(trees);
            TreeChange change = change(trees, steps);
            trees = change.after();
            for (DataChangeScope scope : DataChangeScope.values()) {
                WatchScope interest = interest(pick(PATTERNS), scope);
                ChangeEvent event = eventOf(change, interest);

                Set<DataPath> reported = new HashSet<>();
                if (event != null) {
                    reported.addAll(event.created().keySet());
                    reported.addAll(event.original().keySet());
                    assertThat(reported).isNotEmpty();
                }
                assertThat(reported).as("%s after %s", interest, steps).isEqualTo(byTheRule(change, steps, interest));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aMachineThatIsRestoredFromSnapshotsKeepsTheSameTreesAndBacklogs(int seed) throws IOException {
        random = new Random(seed);
        var steady = new TreeMachine();
        var restored = new TreeMachine();
        List<WatchGroup> groups = Stream.of(DataChangeScope.values())
                .map(scope -> new WatchGroup("g", interest(pick(PATTERNS), scope)))
                .toList();
        List<TreeCommand> commands =
                new ArrayList<>(groups.stream().map(TreeCommand.Open::new).toList());

        for (int round = 0; round < 60; round++) {
            commands.add(new TreeCommand.Transact(1500, List.of(), transaction(steady.trees())));
            if (round % 7 == 0) {
                commands.add(new TreeCommand.Confirm(pick(groups), steady.revision() - random.nextInt(5)));
            }
            for (TreeCommand command : commands) {
                assertThat(restored.apply(command.encode())).isEqualTo(steady.apply(command.encode()));
            }
            commands.clear();
            assertThat(steady.trees().weight())
                    .isEqualTo(copyOf(steady).trees().weight())
                    .isLessThanOrEqualTo(1500);
            restored = round % 5 == 0 ? copyOf(restored) : restored;
        }

        for (DataPath path : nodesOf(steady.trees()).keySet()) {
            assertThat(restored.trees().witness(CONFIG, path))
                    .isEqualTo(steady.trees().witness(CONFIG, path));
        }
        assertThat(nodesOf(restored.trees())).isEqualTo(nodesOf(steady.trees()));
        for (WatchGroup group : groups) {
            assertThat(eventsOf(restored, group))
                    .map(Samples::contentOf)
                    .isEqualTo(eventsOf(steady, group).stream()
                            .map(Samples::contentOf)
                            .toList());
        }
    }

    @Test
    void aFullBacklogMergesItsNewestCommitsAndStillLeadsToThePresent() throws IOException {
        var machine = new TreeMachine();
        var group = new WatchGroup("g", interest("/*", DataChangeScope.SUBTREE));
        machine.apply(new TreeCommand.Open(group).encode());
        for (int number = 0; number < 9000; number++) {
            machine.apply(new TreeCommand.Transact(
                            Long.MAX_VALUE,
                            List.of(),
                            List.of(
                                    step(
                                            number % 3 == 0 ? Write.Kind.DELETE : Write.Kind.PUT,
                                            DataPath.of("k" + number % 100),
                                            number),
                                    step(Write.Kind.PUT, path("/last"), number)))
                    .encode());
        }
        machine = copyOf(machine);
        var mirror = new Mirror();

        List<ChangeEvent> first = eventsOf(machine, group);
        first.forEach(mirror::apply);
        machine.apply(new TreeCommand.Confirm(group, 8192).encode());
        List<ChangeEvent> rest = eventsOf(machine, group);
        rest.forEach(mirror::apply);

        assertThat(first).hasSize(8192);
        assertThat(rest).map(ChangeEvent::revision).containsExactly(9000L);
        mirror.nodes.put(DataPath.of(), machine.trees().configuration().json());
        assertThat(mirror.nodes).isEqualTo(nodesOf(machine.trees()));
    }

    @ParameterizedTest(name = "from a snapshot: {0}")
    @ValueSource(booleans = {false, true})
    void aBacklogOfLevelOneThatOutgrowsTheHeapIsShedAndStartsOverAtLevelTwo(boolean fromSnapshot) throws IOException {
        var group = new WatchGroup("g", interest("/big/*", DataChangeScope.SUBTREE));
        var roomy = new TreeMachine();
        var tight = new TreeMachine(() -> 8 << 20);
        applyTo(List.of(roomy, tight), new TreeCommand.Open(group));
        for (int round = 0; round < 21; round++) {
            applyTo(List.of(roomy, tight), bigWrite(round % 2 == 0 ? Write.Kind.PUT : Write.Kind.DELETE));
        }
        if (fromSnapshot) {
            restore(roomy, tight);
        }

        assertThat(roomy.backlogs().of(group).size()).isEqualTo(21);
        assertThat(copyOf(tight).backlogs().of(group).state()).isEqualTo(Backlog.State.SHED);
        applyTo(List.of(roomy, tight), new TreeCommand.RaiseLevel(2));
        applyTo(List.of(roomy, tight), new TreeCommand.Restart(group));
        applyTo(List.of(roomy, tight), new TreeCommand.Confirm(group, 21));

        for (TreeMachine machine : List.of(roomy, tight, copyOf(tight))) {
            assertThat(eventsOf(machine, group)).singleElement().satisfies(event -> {
                assertThat(List.of(event.isInitial(), event.revision())).containsExactly(true, 22L);
                assertThat(event.created()).hasSize(20_000).containsEntry(path("/big/k7"), 7);
            });
        }
    }

    @Test
    void aSnapshotKeepsWhatCommitsRemoveUntilItIsWritten() throws IOException {
        var machine = new TreeMachine();
        applyTo(List.of(machine), bigWrite(Write.Kind.PUT));
        long weight = machine.trees().weight();
        var image = machine.capture();
        assertThat(machine.keptBySnapshot(new RetainedSize(machine.trees()::root)))
                .isZero();

        applyTo(List.of(machine), bigWrite(Write.Kind.DELETE));
        assertThat(machine.keptBySnapshot(new RetainedSize(machine.trees()::root)))
                .isBetween(weight / 2, weight * 2);

        image.write(new DataOutputStream(new ByteArrayOutputStream()));
        assertThat(machine.keptBySnapshot(new RetainedSize(machine.trees()::root)))
                .isZero();
    }

    @Test
    void aBacklogMergesByTheTreesThatItKeepsAndAlikeAfterARestore() throws IOException {
        var group = new WatchGroup("g", interest("/big/*", DataChangeScope.SUBTREE));
        var steady = new TreeMachine();
        var restored = new TreeMachine();
        applyTo(List.of(steady, restored), new TreeCommand.RaiseLevel(2));
        applyTo(List.of(steady, restored), new TreeCommand.Open(group));

        for (int round = 0; round < 21; round++) {
            applyTo(List.of(steady, restored), bigWrite(round % 2 == 0 ? Write.Kind.PUT : Write.Kind.DELETE));
            restore(restored, restored);
        }
        applyTo(List.of(steady, restored), new TreeCommand.Confirm(group, 8));

        assertThat(eventsOf(steady, group)).map(ChangeEvent::revision).containsExactly(21L);
        assertThat(eventsOf(restored, group))
                .map(Samples::contentOf)
                .containsExactly(Samples.contentOf(eventsOf(steady, group).get(0)));
        assertThat(restored.backlogs().weight()).isEqualTo(steady.backlogs().weight());
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/big", "/big/*", "/*/*", "/big/*/n", "/*/k7/n"})
    void aChangeOfThousandsOfNodesIsListedByTheSameRuleAsASmallOne(String pattern) {
        IntFunction<Map<String, Object>> objects = from -> IntStream.range(from, from + 3000)
                .boxed()
                .collect(Collectors.toMap(i -> "k" + i, i -> Map.of("n", i % 2 == 0 ? i : from)));
        List<TreeCommand.Step> steps = List.of(step(Write.Kind.PUT, path("/big"), objects.apply(5)));
        TreeChange change = change(Samples.treesOf(Map.of("big", objects.apply(0))), steps);

        for (DataChangeScope scope : DataChangeScope.values()) {
            ChangeEvent event = eventOf(change, interest(pattern, scope));
            Set<DataPath> expected = byTheRule(change, steps, interest(pattern, scope));
            Set<DataPath> listed = new HashSet<>();
            if (event != null) {
                listed.addAll(event.created().keySet());
                listed.addAll(event.original().keySet());
                assertThat(expected)
                        .allMatch(path -> event.created().containsKey(path)
                                != event.original().containsKey(path));
                assertThat(event.updated().containsKey(path("/big/k6"))).isFalse();
            }
            assertThat(listed.equals(expected)).as("%s", scope).isTrue();
        }
    }

    @Test
    void aGroupIsForgottenOnlyIfNoInstanceHasJoinedSinceThatWasDecided() throws IOException {
        var machine = new TreeMachine();
        var group = new WatchGroup("g", interest("/", DataChangeScope.BASE));
        machine.apply(new TreeCommand.Open(group).encode());
        machine.apply(new TreeCommand.Open(group).encode());

        machine.apply(new TreeCommand.Forget(group, 1).encode());
        assertThat(machine.backlogs().groups()).containsExactly(group);

        machine.apply(new TreeCommand.Forget(group, 2).encode());
        assertThat(machine.backlogs().groups()).isEmpty();
    }

    private static Set<DataPath> byTheRule(TreeChange change, List<TreeCommand.Step> steps, WatchScope interest) {
        Map<DataPath, Object> before = nodesOf(change.before());
        Map<DataPath, Object> after = nodesOf(change.after());
        Set<DataPath> reported = new HashSet<>();
        int watchedDepth = interest.pattern().steps().size();
        int reach = interest.scope() == DataChangeScope.BASE ? 0 : interest.scope() == DataChangeScope.ONE ? 1 : 64;
        Stream.concat(before.keySet().stream(), after.keySet().stream()).forEach(path -> {
            List<DataPath> line = Stream.iterate(
                            path, Objects::nonNull, each -> each.parent().orElse(null))
                    .toList();
            boolean aimed =
                    steps.stream().anyMatch(step -> line.contains(step.write().path()));
            boolean direct = before.containsKey(path) != after.containsKey(path)
                    || (aimed && !Objects.equals(before.get(path), after.get(path)));
            int below = path.steps().size() - watchedDepth;
            if (direct && below >= 0 && below <= reach && interest.pattern().matches(line.get(below))) {
                reported.addAll(line.subList(0, below + 1));
            }
        });
        return reported;
    }

    /** Applies the steps, and checks the outcome against plain maps. */
    private static TreeChange change(Trees trees, List<TreeCommand.Step> steps) {
        TreeChange change = TreeChange.of(trees, steps);
        Object model = trees.configuration().json();
        for (TreeCommand.Step step : steps) {
            model = written(model, step.write().path().steps(), step.write());
        }
        assertThat(change.after().configuration().json()).isEqualTo(model);
        return change;
    }

    private static Object written(Object node, List<String> steps, Write write) {
        if (steps.isEmpty()) {
            return write.kind() == Write.Kind.DELETE
                    ? Map.of()
                    : write.kind() == Write.Kind.PUT ? write.value() : merged(node, write.value());
        }
        Map<Object, Object> members = node instanceof Map<?, ?> old ? new HashMap<>(old) : new HashMap<>();
        if (write.kind() == Write.Kind.DELETE && (steps.size() == 1 || !members.containsKey(steps.get(0)))) {
            members.remove(steps.get(0));
        } else {
            members.put(steps.get(0), written(members.get(steps.get(0)), steps.subList(1, steps.size()), write));
        }
        return members;
    }

    private static Object merged(Object node, Object value) {
        if (!(node instanceof Map<?, ?> old && value instanceof Map<?, ?> given)) {
            return value;
        }
        Map<Object, Object> members = new HashMap<>(old);
        given.forEach((name, member) -> members.put(name, merged(old.get(name), member)));
        return members;
    }

    /** One to three steps, none beneath a leaf. */
    private List<TreeCommand.Step> transaction(Trees trees) {
        while (true) {
            List<TreeCommand.Step> steps = Stream.generate(this::randomStep)
                    .limit(1 + random.nextInt(3))
                    .toList();
            try {
                TreeChange.of(trees, steps);
                return steps;
            } catch (IllegalArgumentException beneathALeaf) {
                assertThat(beneathALeaf).hasMessageContaining("beneath the leaf");
            }
        }
    }

    private TreeCommand.Step randomStep() {
        DataPath path = DataPath.of(Stream.generate(() -> pick(NAMES))
                .limit(random.nextInt(10) == 0 ? 0 : 1 + random.nextInt(4))
                .toArray(String[]::new));
        return step(pick(List.of(Write.Kind.values())), path, path.parent().isEmpty() ? object(3) : value(2));
    }

    private Object value(int depth) {
        return depth > 0 && random.nextInt(4) > 0 ? object(depth) : pick(Arrays.asList(1, 2, "x", null, List.of(1)));
    }

    private Map<String, Object> object(int depth) {
        Map<String, Object> members = new HashMap<>();
        NAMES.stream().filter(name -> random.nextInt(3) > 0).forEach(name -> members.put(name, value(depth - 1)));
        return members;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Map<DataPath, Object> nodesOf(Trees trees) {
        return flatten(DataPath.of(), trees.configuration().json(), new HashMap<>());
    }

    private static List<ChangeEvent> eventsOf(TreeMachine machine, WatchGroup group) {
        Backlog backlog = machine.backlogs().of(group);
        return Stream.iterate(backlog.after(0), Objects::nonNull, event -> backlog.after(event.revision()))
                .toList();
    }

    private static TreeMachine copyOf(TreeMachine machine) throws IOException {
        var copy = new TreeMachine();
        restore(machine, copy);
        return copy;
    }

    private static void restore(TreeMachine from, TreeMachine into) throws IOException {
        var bytes = new ByteArrayOutputStream();
        from.capture().write(new DataOutputStream(bytes));
        into.restore(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())));
    }

    private static void applyTo(List<TreeMachine> machines, TreeCommand command) throws IOException {
        for (TreeMachine machine : machines) {
            machine.apply(command.encode());
        }
    }

    private static TreeCommand bigWrite(Write.Kind kind) {
        Object value = kind == Write.Kind.DELETE
                ? null
                : IntStream.range(0, 20_000).boxed().collect(Collectors.toMap(i -> "k" + i, i -> i));
        return new TreeCommand.Transact(Long.MAX_VALUE, List.of(), List.of(step(kind, path("/big"), value)));
    }
}

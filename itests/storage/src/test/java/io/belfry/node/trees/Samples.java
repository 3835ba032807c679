package io.belfry.node.trees;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.model.internal.Json;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.WatchIndex;
import io.belfry.tree.change.WatchScope;
import io.belfry.tree.node.Write;
import io.belfry.tree.state.TreeChange;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.Trees;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** JSON with single quotes, and transactions made of it. */
final class Samples {
    static final LogicalDatastoreType CONFIG = LogicalDatastoreType.CONFIGURATION;

    private Samples() {}

    static Object json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    static DataPath path(String pointer) {
        return DataPath.parse(pointer);
    }

    static TreeCommand.Step step(Write.Kind kind, DataPath path, Object value) {
        return new TreeCommand.Step(CONFIG, new Write(kind, path, value));
    }

    static Trees treesOf(Object root) {
        return TreeChange.of(Trees.EMPTY, List.of(step(Write.Kind.PUT, DataPath.of(), root)))
                .after();
    }

    static WatchScope interest(String pattern, DataChangeScope scope) {
        return new WatchScope(CONFIG, PathPattern.parse(pattern), scope);
    }

    /** The event that a listener gets, or null. */
    static ChangeEvent eventOf(TreeChange change, WatchScope interest) {
        var index = new WatchIndex<String>();
        index.add("listener", interest);
        List<ChangeEvent> events = new ArrayList<>();
        change.match(index, (who, effect) -> events.add(effect.event()));
        assertThat(events).hasSizeLessThan(2);
        return events.isEmpty() ? null : events.get(0);
    }

    static List<String> pointers(Collection<DataPath> paths) {
        return paths.stream().map(DataPath::toString).toList();
    }

    /** All that an event says, for comparing two. */
    static List<Object> contentOf(DataChangeEvent event) {
        return List.of(event.revision(), event.created(), event.updated(), event.removed(), event.original());
    }

    /** What a listener knows of the watched nodes, from its events alone. It checks that each starts where the last ended. */
    static final class Mirror {
        final Map<DataPath, Object> nodes = new HashMap<>();

        void apply(DataChangeEvent event) {
            if (event.isInitial()) {
                assertThat(nodes).isEmpty();
                event.created().forEach((path, value) -> flatten(path, value, nodes));
                return;
            }
            event.original().forEach((path, value) -> assertThat(nodes).containsEntry(path, value));
            event.created().keySet().forEach(path -> assertThat(nodes).doesNotContainKey(path));
            assertThat(event.original().keySet())
                    .containsExactlyInAnyOrderElementsOf(
                            Stream.concat(event.updated().keySet().stream(), event.removed().stream())
                                    .toList());
            nodes.keySet().removeAll(event.removed());
            nodes.putAll(event.created());
            nodes.putAll(event.updated());
        }
    }

    static Map<DataPath, Object> flatten(DataPath path, Object value, Map<DataPath, Object> into) {
        into.put(path, value);
        if (value instanceof Map<?, ?> members) {
            members.forEach((name, member) -> flatten(path.child((String) name), member, into));
        }
        return into;
    }
}

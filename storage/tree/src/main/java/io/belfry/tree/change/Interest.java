package io.belfry.tree.change;

import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a listener wants to hear of. */
public record Interest(LogicalDatastoreType store, PathPattern pattern, DataChangeScope scope) {
    /** What stands for it in the registry and on the console, such as {@code config subtree /topology}. */
    public String topic() {
        return store.word() + " " + scope.name().toLowerCase(Locale.ROOT) + " " + pattern;
    }

    /** Whether this difference of a watched node is within the scope. */
    boolean isStirredBy(Delta watched) {
        if (watched.isDirect() || scope == DataChangeScope.SUBTREE) {
            return true;
        }
        List<Delta> children = new ArrayList<>();
        watched.forEachChild((name, child) -> children.add(child));
        return scope == DataChangeScope.ONE && children.stream().anyMatch(Delta::isDirect);
    }

    /** The event that tells what is there. */
    public ChangeEvent initial(Node root, long revision) {
        return new ChangeEvent(this, revision, true, differences(null, root));
    }

    /** One event for all that differs between two trees, or null if nothing watched does. */
    public @Nullable ChangeEvent merged(Node from, Node to, long revision) {
        Map<DataPath, Delta> watched = differences(from, to);
        return watched.isEmpty() ? null : new ChangeEvent(this, revision, false, watched);
    }

    private Map<DataPath, Delta> differences(@Nullable Node from, Node to) {
        Map<DataPath, Delta> watched = new LinkedHashMap<>();
        collect(from, to, DataPath.of(), pattern.steps(), watched);
        return watched;
    }

    private static void collect(
            @Nullable Node from, @Nullable Node to, DataPath path, List<String> steps, Map<DataPath, Delta> watched) {
        if (from == to) {
            return;
        }
        if (steps.isEmpty()) {
            Optional.ofNullable(Delta.between(from, to)).ifPresent(delta -> watched.put(path, delta));
            return;
        }
        Stream<String> names = steps.get(0).equals(PathPattern.ANY) ? Delta.namesIn(from, to) : Stream.of(steps.get(0));
        List<String> rest = steps.subList(1, steps.size());
        names.forEach(
                name -> collect(Node.childOf(from, name), Node.childOf(to, name), path.child(name), rest, watched));
    }
}

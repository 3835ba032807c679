package io.belfry.tree.change;

import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.tree.node.Delta;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds who is interested in a difference by walking it and the patterns together, so that the others cost nothing. For
 * one thread at a time.
 *
 * @param <T> who is interested
 */
public final class WatchIndex<T> {
    private final Map<LogicalDatastoreType, Level<T>> roots = new EnumMap<>(LogicalDatastoreType.class);

    private static final class Level<T> {
        final Map<String, Level<T>> below = new HashMap<>();
        final Map<T, WatchScope> here = new LinkedHashMap<>();
    }

    public void add(T who, WatchScope interest) {
        Level<T> level = roots.computeIfAbsent(interest.store(), unused -> new Level<>());
        for (String step : interest.pattern().steps()) {
            level = level.below.computeIfAbsent(step, unused -> new Level<>());
        }
        level.here.put(who, interest);
    }

    public void remove(T who, WatchScope interest) {
        roots.computeIfPresent(
                interest.store(),
                (store, root) -> without(root, who, interest.pattern().steps()));
    }

    /** Calls {@code to} for each watcher whose watched nodes differ, with the commit's effect on it. */
    public void match(LogicalDatastoreType store, Delta root, long revision, BiConsumer<T, WatchScope.Effect> to) {
        Level<T> top = roots.get(store);
        if (top != null) {
            Set<Level<T>> reached = new LinkedHashSet<>();
            walk(top, root, reached);
            Map<WatchScope, WatchScope.Effect> effects = new HashMap<>();
            reached.forEach(level -> level.here.forEach((who, interest) ->
                    to.accept(who, effects.computeIfAbsent(interest, unused -> interest.effectOf(root, revision)))));
        }
    }

    private void walk(Level<T> level, Delta delta, Set<Level<T>> reached) {
        if (!level.here.isEmpty()) {
            reached.add(level);
        }
        Level<T> any = level.below.get(PathPattern.ANY);
        if (any == null && level.below.size() <= delta.childCount()) {
            level.below.forEach((name, next) ->
                    Optional.ofNullable(delta.child(name)).ifPresent(child -> walk(next, child, reached)));
            return;
        }
        delta.children().forEachRemaining(child -> {
            Level<T> named = level.below.get(child.getKey());
            if (named != null && named != any) {
                walk(named, child.getValue(), reached);
            }
            if (any != null) {
                walk(any, child.getValue(), reached);
            }
        });
    }

    private @Nullable Level<T> without(Level<T> level, T who, List<String> steps) {
        if (steps.isEmpty()) {
            level.here.remove(who);
        } else {
            level.below.computeIfPresent(
                    steps.get(0), (name, next) -> without(next, who, steps.subList(1, steps.size())));
        }
        return level.here.isEmpty() && level.below.isEmpty() ? null : level;
    }
}

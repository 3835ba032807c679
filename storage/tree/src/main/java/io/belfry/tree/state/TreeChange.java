package io.belfry.tree.state;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.tree.change.WatchIndex;
import io.belfry.tree.change.WatchScope;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.TreeDraft;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** One commit: the trees on either side of it, and how each that it changed differs. */
public record TreeChange(Trees before, Trees after, Map<LogicalDatastoreType, Delta> deltas) {
    /** Throws an {@link IllegalArgumentException} for a write beneath a leaf. */
    public static TreeChange of(Trees before, List<TreeCommand.Step> steps) {
        long revision = before.revision() + 1;
        TreeDraft configuration = new TreeDraft(before.configuration(), revision);
        TreeDraft operational = new TreeDraft(before.operational(), revision);
        steps.forEach(step ->
                (step.store() == LogicalDatastoreType.CONFIGURATION ? configuration : operational).apply(step.write()));
        return of(before, configuration, operational);
    }

    /** The commit that leads to the contents of other trees. */
    static TreeChange to(Trees before, Trees wanted) {
        TreeDraft configuration = new TreeDraft(before.configuration(), before.revision() + 1);
        TreeDraft operational = new TreeDraft(before.operational(), before.revision() + 1);
        configuration.replace(wanted.configuration());
        operational.replace(wanted.operational());
        return of(before, configuration, operational);
    }

    private static TreeChange of(Trees before, TreeDraft configuration, TreeDraft operational) {
        Map<LogicalDatastoreType, Delta> deltas = new EnumMap<>(LogicalDatastoreType.class);
        Optional.ofNullable(configuration.delta())
                .ifPresent(delta -> deltas.put(LogicalDatastoreType.CONFIGURATION, delta));
        Optional.ofNullable(operational.delta())
                .ifPresent(delta -> deltas.put(LogicalDatastoreType.OPERATIONAL, delta));
        return new TreeChange(
                before, new Trees(before.revision() + 1, configuration.root(), operational.root()), deltas);
    }

    /** How one node differs, if it does. */
    public Optional<Delta> deltaAt(LogicalDatastoreType store, DataPath path) {
        Delta delta = deltas.get(store);
        for (String step : path.steps()) {
            delta = delta == null ? null : delta.child(step);
        }
        return Optional.ofNullable(delta);
    }

    /** About how many bytes of the earlier trees the later ones do not share, and how many they have gained. */
    public long churn() {
        return deltas.values().stream().mapToLong(Delta::weight).sum() + Math.max(0, after.weight() - before.weight());
    }

    /** Calls {@code to} for each watcher whose watched nodes differ, with the commit's effect on it. */
    public <T> void match(WatchIndex<T> index, BiConsumer<T, WatchScope.Effect> to) {
        deltas.forEach((store, delta) -> index.match(store, delta, after.revision(), to));
    }
}

package io.belfry.tree.state;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.InterestIndex;
import io.belfry.tree.internal.Annex;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.Draft;
import io.belfry.tree.node.Node;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** One commit: the trees on either side of it, and how each that it changed differs. */
public record Change(Trees before, Trees after, Map<LogicalDatastoreType, Delta> deltas) implements Annex.Commit {
    /** Throws an {@link IllegalArgumentException} for a write beneath a leaf. */
    public static Change of(Trees before, List<Command.Step> steps) {
        long revision = before.revision() + 1;
        Draft configuration = new Draft(before.configuration(), revision);
        Draft operational = new Draft(before.operational(), revision);
        steps.forEach(step ->
                (step.store() == LogicalDatastoreType.CONFIGURATION ? configuration : operational).apply(step.write()));
        return of(before, configuration, operational);
    }

    /** The commit that leads to the contents of other trees. */
    static Change to(Trees before, Trees wanted) {
        Draft configuration = new Draft(before.configuration(), before.revision() + 1);
        Draft operational = new Draft(before.operational(), before.revision() + 1);
        configuration.replace(wanted.configuration());
        operational.replace(wanted.operational());
        return of(before, configuration, operational);
    }

    private static Change of(Trees before, Draft configuration, Draft operational) {
        Map<LogicalDatastoreType, Delta> deltas = new EnumMap<>(LogicalDatastoreType.class);
        Optional.ofNullable(configuration.delta())
                .ifPresent(delta -> deltas.put(LogicalDatastoreType.CONFIGURATION, delta));
        Optional.ofNullable(operational.delta())
                .ifPresent(delta -> deltas.put(LogicalDatastoreType.OPERATIONAL, delta));
        return new Change(before, new Trees(before.revision() + 1, configuration.root(), operational.root()), deltas);
    }

    @Override
    public long revision() {
        return after.revision();
    }

    @Override
    public void forEachChild(LogicalDatastoreType store, DataPath parent, Consumer<Annex.Child> visitor) {
        Delta delta = deltas.get(store);
        for (String step : parent.steps()) {
            delta = delta == null ? null : delta.child(step);
        }
        if (delta != null) {
            delta.forEachChild((name, child) -> {
                Node node = requireNonNull(child.after() == null ? child.before() : child.after());
                visitor.accept(new Annex.Child(name, child.after() == null, node.json()));
            });
        }
    }

    /** Gives each who is stirred its one event. */
    public <T> void match(InterestIndex<T> index, BiConsumer<T, ChangeEvent> to) {
        deltas.forEach((store, delta) -> index.match(store, delta, after.revision(), to));
    }
}

package io.belfry.tree.state;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.tree.change.Interest;
import io.belfry.tree.change.InterestIndex;
import io.belfry.tree.internal.Annex;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.Draft;
import io.belfry.tree.node.Lookahead;
import io.belfry.tree.node.Node;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One commit: the trees on either side of it, and how each that it changed differs. */
public record Change(Trees before, Trees after, Map<LogicalDatastoreType, Delta> deltas) {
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

    /** As the annex sees it, in a log of that level. */
    Annex.Commit forAnnex(int level) {
        return new Annex.Commit() {
            @Override
            public long revision() {
                return after.revision();
            }

            @Override
            public boolean allowsDeferring() {
                return level > 1;
            }

            @Override
            public Optional<Annex.Children> childrenOf(LogicalDatastoreType store, DataPath parent) {
                Delta delta = deltas.get(store);
                for (String step : parent.steps()) {
                    delta = delta == null ? null : delta.child(step);
                }
                return Optional.ofNullable(delta).map(Change::childrenOf);
            }
        };
    }

    private static Annex.Children childrenOf(Delta parent) {
        long weight = Stream.of(parent.before(), parent.after())
                .filter(Objects::nonNull)
                .mapToLong(Node::weight)
                .sum();
        return new Annex.Children(() -> iterate(parent), parent.childCount(), weight, parent.weight());
    }

    private static Iterator<Annex.Child> iterate(Delta parent) {
        Iterator<Map.Entry<String, Delta>> children = parent.children();
        return new Lookahead<>() {
            @Override
            protected Annex.@Nullable Child find() {
                if (!children.hasNext()) {
                    return null;
                }
                Map.Entry<String, Delta> next = children.next();
                Delta child = next.getValue();
                Node node = requireNonNull(child.after() == null ? child.before() : child.after());
                return new Annex.Child(next.getKey(), child.after() == null, node.json());
            }
        };
    }

    /** About how many bytes of the earlier trees the later ones do not share, and how many they have gained. */
    public long churn() {
        return deltas.values().stream().mapToLong(Delta::weight).sum() + Math.max(0, after.weight() - before.weight());
    }

    /** Tells each whose watched nodes differ what that means to it. */
    public <T> void match(InterestIndex<T> index, BiConsumer<T, Interest.Effect> to) {
        deltas.forEach((store, delta) -> index.match(store, delta, after.revision(), to));
    }
}

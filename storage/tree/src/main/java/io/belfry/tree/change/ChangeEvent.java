package io.belfry.tree.change;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.LazyIterator;
import io.belfry.tree.node.TreeNode;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The differences of some watched nodes. Its maps are views of the trees, so an event of very many paths takes no more
 * of the heap than one of a few.
 */
public final class ChangeEvent implements DataChangeEvent {
    /** What one watched node takes here, with its path. */
    private static final int ROOT_BYTES = 128;

    private record Views(
            Map<DataPath, @Nullable Object> created,
            Map<DataPath, @Nullable Object> updated,
            Set<DataPath> removed,
            Map<DataPath, @Nullable Object> original) {}

    private final WatchScope interest;
    private final long revision;
    private final boolean initial;
    private final Map<DataPath, Difference> roots;
    private final long weight;
    private final long commitWeight;

    /** Kept, since each remembers its size. Threads that race at worst make them twice. */
    private volatile @Nullable Views views;

    /** Creates an event. {@code roots} are the watched nodes that differ or, if there are many, one node above them all. */
    public ChangeEvent(WatchScope interest, long revision, boolean initial, List<Difference> roots) {
        this(interest, revision, initial, roots, 0);
    }

    ChangeEvent(WatchScope interest, long revision, boolean initial, List<Difference> roots, long commitWeight) {
        this.commitWeight = commitWeight;
        this.interest = interest;
        this.revision = revision;
        this.initial = initial;
        Map<DataPath, Difference> byPath = new LinkedHashMap<>();
        roots.forEach(root -> byPath.put(root.path(), root));
        this.roots = byPath.size() == 1 ? Map.copyOf(byPath) : byPath;
        this.weight = roots.stream().mapToLong(root -> weightOf(interest, root)).sum();
    }

    /** About what an event keeps for one root beside the tree that it leads to. It is part of the format, as {@link Delta#weight} is. */
    private static long weightOf(WatchScope interest, Difference root) {
        List<String> steps = interest.pattern().steps();
        TreeNode after = root.delta().after();
        // What is beneath it and not watched may change without another event.
        boolean keepsOthers = steps.stream().skip(root.depth()).anyMatch(step -> !step.equals(PathPattern.ANY));
        return ROOT_BYTES + root.delta().weight() + (keepsOthers && after != null ? after.weight() : 0);
    }

    public long weight() {
        return weight;
    }

    /** The most that all events of its commit and store keep together, or 0 if it shares nothing with others. */
    long commitWeight() {
        return commitWeight;
    }

    /** What it was made of. */
    public Collection<Difference> roots() {
        return roots.values();
    }

    /** The watched nodes that differ within the scope. */
    public Iterator<Difference> watched() {
        return differences(DataChangeScope.BASE, delta -> true);
    }

    /** The part of it that is about one watched node, if any is. */
    public @Nullable ChangeEvent about(DataPath node) {
        Difference found = find(node, DataChangeScope.BASE);
        return found == null ? null : new ChangeEvent(interest, revision, initial, List.of(found));
    }

    @Override
    public LogicalDatastoreType store() {
        return interest.store();
    }

    @Override
    public long revision() {
        return revision;
    }

    @Override
    public boolean isInitial() {
        return initial;
    }

    @Override
    public Map<DataPath, @Nullable Object> created() {
        return views().created();
    }

    @Override
    public Map<DataPath, @Nullable Object> updated() {
        return views().updated();
    }

    @Override
    public Set<DataPath> removed() {
        return views().removed();
    }

    @Override
    public Map<DataPath, @Nullable Object> original() {
        return views().original();
    }

    /** Without values, which may be whole trees. */
    @Override
    public String toString() {
        return (initial ? "the initial state of " : "a change of ") + interest.topic() + " at revision " + revision;
    }

    private Views views() {
        Views known = views;
        if (known == null) {
            known = new Views(
                    view(delta -> delta.before() == null, Delta::after),
                    view(delta -> delta.before() != null && delta.after() != null, Delta::after),
                    view(delta -> delta.after() == null, Delta::before).keySet(),
                    view(delta -> delta.before() != null, Delta::before));
            views = known;
        }
        return known;
    }

    private Map<DataPath, @Nullable Object> view(Predicate<Delta> wanted, Function<Delta, @Nullable TreeNode> side) {
        return Collections.unmodifiableMap(new View(wanted, side));
    }

    private Iterator<Difference> differences(DataChangeScope reach, Predicate<Delta> wanted) {
        DifferenceWalk walk = new DifferenceWalk(interest.pattern().steps(), reach, roots());
        return LazyIterator.filter(walk, next -> isListed(next) && wanted.test(next.delta()));
    }

    private @Nullable Difference find(DataPath path, DataChangeScope reach) {
        Difference found = descend(path, new DifferenceWalk(interest.pattern().steps(), reach, List.of()));
        return found != null && isListed(found) ? found : null;
    }

    private @Nullable Difference descend(DataPath path, DifferenceWalk walk) {
        Difference root = roots.get(path);
        DataPath above = root == null ? path.parent().orElse(null) : null;
        Difference parent = above == null ? null : descend(above, walk);
        return parent == null ? root : walk.childOf(parent, path.name());
    }

    private boolean isListed(Difference difference) {
        int watchedDepth = interest.pattern().steps().size();
        return difference.depth() > watchedDepth
                || (difference.depth() == watchedDepth && interest.isStirredBy(difference.delta()));
    }

    private final class View extends AbstractMap<DataPath, @Nullable Object> {
        private final DataChangeScope reach = initial ? DataChangeScope.BASE : interest.scope();
        private final Predicate<Delta> wanted;
        private final Function<Delta, @Nullable TreeNode> side;

        /** Threads that race at worst count twice. */
        private int size = -1;

        View(Predicate<Delta> wanted, Function<Delta, @Nullable TreeNode> side) {
            this.wanted = wanted;
            this.side = side;
        }

        @Override
        public boolean isEmpty() {
            return !differences(reach, wanted).hasNext();
        }

        @Override
        public boolean containsKey(@Nullable Object path) {
            return nodeAt(path) != null;
        }

        @Override
        public @Nullable Object get(@Nullable Object path) {
            TreeNode node = nodeAt(path);
            return node == null ? null : node.json();
        }

        @Override
        public Set<Map.Entry<DataPath, @Nullable Object>> entrySet() {
            return new AbstractSet<>() {
                @Override
                public int size() {
                    int count = size;
                    if (count < 0) {
                        count = LazyIterator.count(differences(reach, wanted));
                        size = count;
                    }
                    return count;
                }

                @Override
                public Iterator<Map.Entry<DataPath, @Nullable Object>> iterator() {
                    return LazyIterator.map(differences(reach, wanted), View.this::entryOf);
                }
            };
        }

        private Map.Entry<DataPath, @Nullable Object> entryOf(Difference found) {
            TreeNode node = requireNonNull(side.apply(found.delta()));
            return new SimpleImmutableEntry<>(found.path(), node.json());
        }

        private @Nullable TreeNode nodeAt(@Nullable Object key) {
            Difference found = key instanceof DataPath path ? find(path, reach) : null;
            return found != null && wanted.test(found.delta()) ? side.apply(found.delta()) : null;
        }
    }
}

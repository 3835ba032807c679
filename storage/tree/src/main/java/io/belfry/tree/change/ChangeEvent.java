package io.belfry.tree.change;

import io.belfry.api.data.DataChangeEvent;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.Node;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The differences of some watched nodes. Its paths are listed only when asked for, and so on the listener's thread. */
public final class ChangeEvent implements DataChangeEvent {
    private final Interest interest;
    private final long revision;
    private final boolean initial;
    private final Map<DataPath, Delta> watched;

    /** Threads that race at worst list them twice. */
    private volatile @Nullable Paths paths;

    public ChangeEvent(Interest interest, long revision, boolean initial, Map<DataPath, Delta> watched) {
        this.interest = interest;
        this.revision = revision;
        this.initial = initial;
        this.watched = watched.size() == 1 ? Map.copyOf(watched) : watched;
    }

    /** The watched nodes that differ. Not to be changed. */
    public Map<DataPath, Delta> watched() {
        return watched;
    }

    /** The part of it that is about one watched node, if any is. */
    public @Nullable ChangeEvent about(DataPath node) {
        Delta delta = watched.get(node);
        return delta == null ? null : new ChangeEvent(interest, revision, initial, Map.of(node, delta));
    }

    /** An equal that will not keep this one's listed paths in memory. */
    public ChangeEvent copy() {
        return new ChangeEvent(interest, revision, initial, watched);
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
        return Collections.unmodifiableMap(paths().created);
    }

    @Override
    public Map<DataPath, @Nullable Object> updated() {
        return Collections.unmodifiableMap(paths().updated);
    }

    @Override
    public Set<DataPath> removed() {
        return Collections.unmodifiableSet(paths().removed);
    }

    @Override
    public Map<DataPath, @Nullable Object> original() {
        return Collections.unmodifiableMap(paths().original);
    }

    /** Without values, which may be whole trees. */
    @Override
    public String toString() {
        return (initial ? "the initial state of " : "a change of ") + interest.topic() + " at revision " + revision;
    }

    private Paths paths() {
        Paths known = paths;
        if (known == null) {
            Paths listing = new Paths();
            watched.forEach(
                    (path, delta) -> listing.add(path, delta, initial ? DataChangeScope.BASE : interest.scope()));
            known = listing;
            paths = known;
        }
        return known;
    }

    private static final class Paths {
        final Map<DataPath, @Nullable Object> created = new LinkedHashMap<>();
        final Map<DataPath, @Nullable Object> updated = new LinkedHashMap<>();
        final Map<DataPath, @Nullable Object> original = new LinkedHashMap<>();
        final Set<DataPath> removed = new LinkedHashSet<>();

        void add(DataPath path, Delta delta, DataChangeScope reach) {
            Node before = delta.before();
            Node after = delta.after();
            if (after == null) {
                removed.add(path);
            } else {
                (before == null ? created : updated).put(path, after.json());
            }
            if (before != null) {
                original.put(path, before.json());
            }
            if (reach == DataChangeScope.SUBTREE) {
                delta.forEachChild((name, child) -> add(path.child(name), child, reach));
            } else if (reach == DataChangeScope.ONE) {
                delta.forEachChild((name, child) -> {
                    if (child.isDirect()) {
                        add(path.child(name), child, DataChangeScope.BASE);
                    }
                });
            }
        }
    }
}

package io.belfry.tree.change;

import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.LazyIterator;
import io.belfry.tree.node.TreeNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a listener wants to hear of. */
public record WatchScope(LogicalDatastoreType store, PathPattern pattern, DataChangeScope scope) {
    /** The most watched nodes that an event lists. With more, it keeps the node above them all. */
    private static final int MAX_LISTED = 1024;

    /**
     * What one commit means to a listener.
     *
     * @param event null if nothing has changed within the scope
     * @param weight what the commit adds to the memory of a listener that has earlier events waiting
     */
    public record Effect(@Nullable ChangeEvent event, long weight) {}

    /** The same in every JVM, unlike an enum's own, so that groups are visited in one order and a simulation's seed replays. */
    @Override
    public int hashCode() {
        return Objects.hash(store.name(), pattern, scope.name());
    }

    /** What stands for it in the registry and on the console, such as {@code config subtree /topology}. */
    public String topic() {
        return store.word() + " " + scope.name().toLowerCase(Locale.ROOT) + " " + pattern;
    }

    /** Whether this difference of a watched node is within the scope. */
    boolean isStirredBy(Delta watched) {
        if (watched.isDirect() || scope == DataChangeScope.SUBTREE) {
            return true;
        }
        return scope == DataChangeScope.ONE
                && LazyIterator.filter(
                                watched.children(), child -> child.getValue().isDirect())
                        .hasNext();
    }

    /** Takes the difference of a whole tree. */
    Effect effectOf(Delta root, long revision) {
        Delta top = root;
        for (String step : fixedSteps()) {
            top = top == null ? null : top.child(step);
        }
        List<Difference> roots = rootsBeneath(top);
        ChangeEvent event = new ChangeEvent(this, revision, false, roots, root.weight());
        return new Effect(event.watched().hasNext() ? event : null, event.weight());
    }

    /** The event that tells what is there. */
    public ChangeEvent initial(TreeNode root, long revision) {
        return new ChangeEvent(this, revision, true, differences(null, root));
    }

    /** One event for all that differs between two trees, or null if nothing watched does. */
    public @Nullable ChangeEvent merged(TreeNode from, TreeNode to, long revision) {
        List<Difference> roots = differences(from, to);
        return roots.isEmpty() ? null : new ChangeEvent(this, revision, false, roots);
    }

    /** The part of a tree that a later {@link #merged} event needs. */
    public TreeNode partOf(TreeNode root) {
        return TreeNode.only(root, fixedSteps());
    }

    private List<Difference> differences(@Nullable TreeNode from, TreeNode to) {
        return rootsBeneath(Delta.between(TreeNode.find(from, fixedSteps()), TreeNode.find(to, fixedSteps())));
    }

    private List<Difference> rootsBeneath(@Nullable Delta top) {
        if (top == null) {
            return List.of();
        }
        List<Difference> whole = List.of(Difference.at(DataPath.of(fixedSteps().toArray(String[]::new)), top));
        List<Difference> watched = new ArrayList<>(1);
        for (var walk = new DifferenceWalk(pattern.steps(), DataChangeScope.BASE, whole); walk.hasNext(); ) {
            if (watched.size() == MAX_LISTED) {
                return whole;
            }
            watched.add(walk.next());
        }
        return watched;
    }

    /** Those before the first wildcard. */
    private List<String> fixedSteps() {
        int wildcard = pattern.steps().indexOf(PathPattern.ANY);
        return wildcard < 0 ? pattern.steps() : pattern.steps().subList(0, wildcard);
    }
}

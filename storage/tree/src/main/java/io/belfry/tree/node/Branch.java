package io.belfry.tree.node;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** A JSON object, with its members in the order of their names. */
public final class Branch implements TreeNode {
    public static final Branch EMPTY = empty(0);

    private final TreePMap<String, TreeNode> children;
    private final long revision;
    private final long weight;

    private Branch(TreePMap<String, TreeNode> children, long revision, long weight) {
        this.children = children;
        this.revision = revision;
        this.weight = weight;
    }

    static Branch empty(long revision) {
        return new Branch(TreePMap.empty(), revision, Weight.BRANCH);
    }

    static Branch orEmpty(@Nullable TreeNode node) {
        return node instanceof Branch branch ? branch : EMPTY;
    }

    /** With one member set or, for null, removed. */
    Branch with(String name, @Nullable TreeNode child, long newRevision) {
        return new Branch(
                child == null ? children.minus(name) : children.plus(name, child),
                newRevision,
                weight - weightOf(name, children.get(name)) + weightOf(name, child));
    }

    private static long weightOf(String name, @Nullable TreeNode child) {
        return child == null ? 0 : Weight.ofName(name) + child.weight();
    }

    @Override
    public long weight() {
        return weight;
    }

    Map<String, TreeNode> children() {
        return children;
    }

    @Override
    public long revision() {
        return revision;
    }

    @Override
    public Map<String, @Nullable Object> json() {
        return new View(children);
    }

    private static final class View extends AbstractMap<String, @Nullable Object> {
        private final Map<String, TreeNode> children;

        View(Map<String, TreeNode> children) {
            this.children = children;
        }

        @Override
        public boolean containsKey(@Nullable Object name) {
            return name instanceof String && children.containsKey(name);
        }

        @Override
        public @Nullable Object get(@Nullable Object name) {
            TreeNode child = name instanceof String ? children.get(name) : null;
            return child == null ? null : child.json();
        }

        @Override
        public Set<Map.Entry<String, @Nullable Object>> entrySet() {
            return new AbstractSet<>() {
                @Override
                public int size() {
                    return children.size();
                }

                @Override
                public Iterator<Map.Entry<String, @Nullable Object>> iterator() {
                    return LazyIterator.map(
                            children.entrySet().iterator(),
                            child -> new SimpleImmutableEntry<String, @Nullable Object>(
                                    child.getKey(), child.getValue().json()));
                }
            };
        }
    }
}

package io.belfry.tree.node;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node of a tree. Immutable, and compared by identity: what a write leaves equal stays the same object. */
public sealed interface TreeNode permits Branch, Leaf {
    /** The commit that last changed it or anything beneath it. */
    long revision();

    /** Its {@link Weight}, with all that is beneath it. */
    long weight();

    /** Its unmodifiable JSON value. Nothing is copied. */
    @Nullable
    Object json();

    static long weightOf(@Nullable TreeNode node) {
        return node == null ? 0 : node.weight();
    }

    static @Nullable TreeNode childOf(@Nullable TreeNode node, String name) {
        return node instanceof Branch branch ? branch.children().get(name) : null;
    }

    static Map<String, TreeNode> childrenOf(@Nullable TreeNode node) {
        return node instanceof Branch branch ? branch.children() : Map.of();
    }

    static @Nullable TreeNode find(@Nullable TreeNode root, List<String> steps) {
        TreeNode node = root;
        for (String step : steps) {
            node = childOf(node, step);
        }
        return node;
    }

    /** A tree that has of another only what is at a path, so that it does not keep the rest in memory. */
    static TreeNode only(TreeNode root, List<String> steps) {
        TreeNode child = steps.isEmpty() ? null : childOf(root, steps.get(0));
        if (child == null) {
            return steps.isEmpty() ? root : Branch.EMPTY;
        }
        return Branch.EMPTY.with(steps.get(0), only(child, steps.subList(1, steps.size())), 0);
    }
}

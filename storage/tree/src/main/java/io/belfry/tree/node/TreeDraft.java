package io.belfry.tree.node;

import io.belfry.api.data.DataPath;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One tree while a transaction writes to it. For one thread. */
public final class TreeDraft {
    private final Branch before;
    private final long revision;
    private final WriteTargets aims = new WriteTargets();
    private Branch root;

    /** Starts from a tree; what changes gets the given revision. */
    public TreeDraft(Branch before, long revision) {
        this.before = before;
        this.revision = revision;
        this.root = before;
    }

    /** Throws an {@link IllegalArgumentException} for a write beneath a leaf. */
    public void apply(Write write) {
        TreeNode written = descend(root, write, write.path().steps(), 0);
        if (written instanceof Branch branch) {
            root = branch;
        } else if (!root.children().isEmpty()) {
            root = Branch.empty(revision);
        }
        aims.add(write);
    }

    /** Puts another tree in this one's place, as a put at the root would, and shares the nodes of both. */
    public void replace(Branch other) {
        root = (Branch) graft(root, other);
        aims.add(new Write(Write.Kind.DELETE, DataPath.of(), null));
    }

    public Branch root() {
        return root;
    }

    /** Null if the writes have changed nothing. */
    public @Nullable Delta delta() {
        return Delta.aimed(before, root, aims, false);
    }

    private @Nullable TreeNode descend(@Nullable TreeNode node, Write write, List<String> steps, int step) {
        if (step == steps.size()) {
            return write.kind() == Write.Kind.DELETE
                    ? null
                    : overlay(node, write.value(), write.kind() == Write.Kind.MERGE);
        }
        if (node instanceof Leaf) {
            throw new IllegalArgumentException("The path \"" + write.path() + "\" is beneath the leaf \""
                    + DataPath.of(steps.subList(0, step).toArray(String[]::new)) + "\". Put an object there first.");
        }
        String name = steps.get(step);
        TreeNode child = TreeNode.childOf(node, name);
        TreeNode written = descend(child, write, steps, step + 1);
        if (written == child) {
            return node;
        }
        return Branch.orEmpty(node).with(name, written, revision);
    }

    /** Keeps every node that the value leaves equal, so that trees share them and readers of them meet no conflict. */
    private TreeNode overlay(@Nullable TreeNode node, @Nullable Object value, boolean keepsOthers) {
        if (!(value instanceof Map<?, ?> given)) {
            return node instanceof Leaf leaf && leaf.holds(value) ? leaf : new Leaf(value, revision);
        }
        Branch old = Branch.orEmpty(node);
        // Editing the old object shares its structure; building a new one is cheaper if most members are removed.
        boolean anew = !(node instanceof Branch)
                || (!keepsOthers && given.size() < old.children().size() / 2);
        Branch next = anew ? Branch.empty(revision) : old;
        for (Map.Entry<?, ?> member : given.entrySet()) {
            String name = (String) member.getKey();
            TreeNode child = old.children().get(name);
            TreeNode written = overlay(child, member.getValue(), keepsOthers);
            next = anew || written != child ? next.with(name, written, revision) : next;
        }
        if (!keepsOthers && next.children().size() > given.size()) {
            for (String name : old.children().keySet()) {
                next = given.containsKey(name) ? next : next.with(name, null, revision);
            }
        }
        return next;
    }

    private TreeNode graft(@Nullable TreeNode old, TreeNode given) {
        if (!(old instanceof Branch was && given instanceof Branch wanted)) {
            return old instanceof Leaf leaf && given instanceof Leaf && leaf.holds(given.json()) ? leaf : given;
        }
        Branch next = was;
        for (String name : Delta.namesIn(was, wanted).toList()) {
            TreeNode child = was.children().get(name);
            TreeNode replacement = wanted.children().get(name);
            TreeNode written = replacement == null ? null : graft(child, replacement);
            next = written == child ? next : next.with(name, written, revision);
        }
        return next;
    }
}

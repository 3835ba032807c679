package io.belfry.tree.node;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Estimates what old nodes take of the heap beside their successors, and counts once what several of them share. To
 * remember every small node would take about as much as they do, so where a large one has many, one in 64 stands for
 * the rest. For one thread.
 */
public final class UnsharedWeight {
    private static final int SMALL = 4096;
    private static final int ONE_IN = 64;

    private final Set<TreeNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    /** Of a node that has been replaced by another, or removed. */
    public long of(@Nullable TreeNode old, @Nullable TreeNode successor) {
        if (old == null || old == successor || !seen.add(old)) {
            return 0;
        }
        if (!(old instanceof Branch was) || (was.weight() <= SMALL && !(successor instanceof Branch))) {
            return old.weight();
        }
        boolean sampled = was.children().size() > ONE_IN;
        long sum = 0;
        int changed = 0;
        for (Map.Entry<String, TreeNode> member : was.children().entrySet()) {
            TreeNode child = member.getValue();
            int standsFor = sampled && child.weight() <= SMALL ? ONE_IN : 1;
            if (System.identityHashCode(child) % standsFor == 0 && !seen.contains(child)) {
                TreeNode now = TreeNode.childOf(successor, member.getKey());
                if (now != child) {
                    changed += standsFor;
                    sum += standsFor * (of(child, now) + (now == null ? Weight.ofName(member.getKey()) : 0));
                }
            }
        }
        return sum + (successor instanceof Branch ? Weight.ofCopy(was.children().size(), changed) : Weight.BRANCH);
    }
}

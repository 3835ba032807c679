package io.belfry.tree.change;

import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.TreeNode;
import io.belfry.tree.node.UnsharedWeight;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Weighs what old versions of the trees keep of the heap beside the present ones. What it is shown twice counts once. For one thread. */
public final class RetainedSize {
    private record Commit(LogicalDatastoreType store, long revision) {}

    /** The most that an event takes for each root beside the trees. */
    private static final int OWN_BYTES = 256;

    private static final int WALKED_FROM = 256 << 10;

    private final Map<Commit, Long> counted = new HashMap<>();
    private final Function<LogicalDatastoreType, TreeNode> present;
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final UnsharedWeight unshared = new UnsharedWeight();

    public RetainedSize(Function<LogicalDatastoreType, TreeNode> present) {
        this.present = present;
    }

    /** The heap that a queued event retains. Later changes to its nodes are weighed separately, with the rest of the queue. */
    public long ofQueued(ChangeEvent event) {
        return event.weight() > WALKED_FROM ? ofKept(event) : atMost(event);
    }

    /** The same without a walk through the trees, so that what events of different commits share counts for each. */
    public long atMost(ChangeEvent event) {
        if (!seen.add(event)) {
            return 0;
        }
        if (event.commitWeight() == 0) {
            return event.weight();
        }
        long total = counted.merge(new Commit(event.store(), event.revision()), event.weight(), Long::sum);
        long left = Math.max(0, event.commitWeight() - (total - event.weight()));
        return Math.min(event.weight(), left + (long) OWN_BYTES * event.roots().size());
    }

    /** Of an event that is kept on its own. */
    public long ofKept(ChangeEvent event) {
        long sum = 0;
        for (Difference root : seen.add(event) ? event.roots() : List.<Difference>of()) {
            TreeNode now =
                    TreeNode.find(present.apply(event.store()), root.path().steps());
            Delta delta = root.delta();
            sum += unshared.of(delta.before(), delta.after()) + unshared.of(delta.after(), now);
        }
        return sum;
    }

    /** Of a whole tree, or {@linkplain WatchScope#partOf a part} of one. */
    public long of(LogicalDatastoreType store, @Nullable TreeNode root) {
        return unshared.of(root, present.apply(store));
    }
}

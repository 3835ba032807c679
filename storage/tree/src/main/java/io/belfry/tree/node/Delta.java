package io.belfry.tree.node;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a node differs between two trees. Beneath one that was created or removed, or that differs in very many places,
 * the children are made only when asked for, so a large change takes no more of the heap than its trees. Immutable.
 */
public final class Delta {
    /** The most differences that are kept beneath a directly changed node. */
    private static final int MAX_KEPT = 1024;

    /** What one takes of the heap, with its place in its parent. */
    private static final int BYTES = 96;

    private final @Nullable TreeNode before;
    private final @Nullable TreeNode after;
    private final boolean direct;

    /** The children that differ, or null if they are found by comparing. */
    private final @Nullable Map<String, Delta> differing;

    /** How many are kept, with itself. */
    private final int count;

    /** The bytes of the earlier node that the later one does not share. */
    private final long displaced;

    /** Collects the differing children of an object that is one in both trees. */
    static final class Builder {
        private final boolean direct;
        private @Nullable Map<String, Delta> differing = new TreeMap<>();
        private int children;
        private int count = 1;
        private long displaced;

        Builder(boolean direct) {
            this.direct = direct;
        }

        void add(String name, Delta child) {
            children++;
            count += child.count;
            displaced += child.displaced + (child.after == null ? Weight.ofName(name) : 0);
            if (direct && count > MAX_KEPT) {
                differing = null;
            } else {
                requireNonNull(differing).put(name, child);
            }
        }

        Delta build(@Nullable TreeNode before, TreeNode after) {
            long own = Weight.ofCopy(TreeNode.childrenOf(before).size(), children);
            // Most differ in one child, and queues keep thousands.
            Map<String, Delta> kept = differing != null && children == 1 ? Map.copyOf(differing) : differing;
            return new Delta(before, after, direct, kept, kept == null ? 1 : count, displaced + own);
        }
    }

    private Delta(
            @Nullable TreeNode before,
            @Nullable TreeNode after,
            boolean direct,
            @Nullable Map<String, Delta> differing,
            int count,
            long displaced) {
        this.before = before;
        this.after = after;
        this.direct = direct;
        this.differing = differing;
        this.count = count;
        this.displaced = displaced;
    }

    /** Every difference as directly changed, or null if there is none. It looks at each child of an object that differs. */
    public static @Nullable Delta between(@Nullable TreeNode before, @Nullable TreeNode after) {
        return aimed(before, after, null, true);
    }

    static @Nullable Delta aimed(
            @Nullable TreeNode before, @Nullable TreeNode after, @Nullable WriteTargets aims, boolean beneathAnAim) {
        if (before == after || (before instanceof Leaf was && after instanceof Leaf is && was.holds(is.json()))) {
            return null;
        }
        if (!(before instanceof Branch && after instanceof Branch)) {
            return whole(before, after);
        }
        Builder delta = new Builder(beneathAnAim || aims == null || aims.isAimed());
        if (aims == null || aims.isReplaced()) {
            compare(before, after).forEachRemaining(child -> delta.add(child.getKey(), child.getValue()));
        } else {
            aims.below().forEach((name, deeper) -> {
                Delta child =
                        aimed(TreeNode.childOf(before, name), TreeNode.childOf(after, name), deeper, delta.direct);
                if (child != null) {
                    delta.add(name, child);
                }
            });
        }
        return delta.children == 0 ? null : delta.build(before, after);
    }

    /** The names of the children of either. */
    public static Stream<String> namesIn(@Nullable TreeNode one, @Nullable TreeNode other) {
        Map<String, TreeNode> first = TreeNode.childrenOf(one);
        return Stream.concat(
                first.keySet().stream(),
                TreeNode.childrenOf(other).keySet().stream().filter(name -> !first.containsKey(name)));
    }

    static Delta whole(@Nullable TreeNode before, @Nullable TreeNode after) {
        return new Delta(before, after, true, null, 1, TreeNode.weightOf(before));
    }

    /** Null if it was created. */
    public @Nullable TreeNode before() {
        return before;
    }

    /** Null if it was removed. */
    public @Nullable TreeNode after() {
        return after;
    }

    /** Whether it was created or removed, or a write was aimed at it or above it. */
    public boolean isDirect() {
        return direct;
    }

    /** About how many bytes of the heap it keeps beside its later node. Backlogs merge by it, so it is part of the format. */
    public long weight() {
        return displaced + (long) BYTES * count;
    }

    /** About how many bytes of its later node the earlier one does not share. */
    public long gained() {
        return displaced + TreeNode.weightOf(after) - TreeNode.weightOf(before);
    }

    /** At least as many as its children that differ. */
    public int childCount() {
        return differing == null
                ? TreeNode.childrenOf(before).size()
                        + TreeNode.childrenOf(after).size()
                : differing.size();
    }

    /** Null if that child does not differ. */
    public @Nullable Delta child(String name) {
        return differing == null
                ? between(TreeNode.childOf(before, name), TreeNode.childOf(after, name))
                : differing.get(name);
    }

    /** The children that differ, by name. */
    public Iterator<Map.Entry<String, Delta>> children() {
        return differing == null ? compare(before, after) : differing.entrySet().iterator();
    }

    private static Iterator<Map.Entry<String, Delta>> compare(@Nullable TreeNode before, @Nullable TreeNode after) {
        return new LazyIterator<>() {
            private final Iterator<Map.Entry<String, TreeNode>> earlier =
                    TreeNode.childrenOf(before).entrySet().iterator();
            private final Iterator<Map.Entry<String, TreeNode>> later =
                    TreeNode.childrenOf(after).entrySet().iterator();
            private Map.@Nullable Entry<String, TreeNode> was = nextOf(earlier);
            private Map.@Nullable Entry<String, TreeNode> is = nextOf(later);

            @Override
            protected Map.@Nullable Entry<String, Delta> find() {
                while (was != null || is != null) {
                    int order = was == null ? 1 : is == null ? -1 : was.getKey().compareTo(is.getKey());
                    Map.Entry<String, TreeNode> from = order <= 0 ? was : null;
                    Map.Entry<String, TreeNode> to = order >= 0 ? is : null;
                    was = from == null ? was : nextOf(earlier);
                    is = to == null ? is : nextOf(later);
                    Delta child = between(from == null ? null : from.getValue(), to == null ? null : to.getValue());
                    if (child != null) {
                        return Map.entry(
                                requireNonNull(from == null ? to : from).getKey(), child);
                    }
                }
                return null;
            }
        };
    }

    private static <T> @Nullable T nextOf(Iterator<T> items) {
        return items.hasNext() ? items.next() : null;
    }
}

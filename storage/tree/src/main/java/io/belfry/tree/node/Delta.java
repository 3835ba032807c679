package io.belfry.tree.node;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a node differs between two trees. Beneath one that was created or removed, the children are made only when asked
 * for, so deleting a large subtree that nobody watches costs nothing. Immutable.
 */
public final class Delta {
    private final @Nullable Node before;
    private final @Nullable Node after;
    private final boolean direct;

    /** The children that differ, if it is an object in both trees. */
    private final @Nullable Map<String, Delta> differing;

    Delta(@Nullable Node before, @Nullable Node after, boolean direct, @Nullable Map<String, Delta> differing) {
        this.before = before;
        this.after = after;
        this.direct = direct;
        this.differing = differing;
    }

    /** Every difference as directly changed, or null if there is none. It looks at each child of an object that differs. */
    public static @Nullable Delta between(@Nullable Node before, @Nullable Node after) {
        return aimed(before, after, null, true);
    }

    static @Nullable Delta aimed(
            @Nullable Node before, @Nullable Node after, @Nullable Aims aims, boolean beneathAnAim) {
        if (before == after || (before instanceof Leaf was && after instanceof Leaf is && was.holds(is.json()))) {
            return null;
        }
        if (!(before instanceof Branch && after instanceof Branch)) {
            return whole(before, after);
        }
        boolean direct = beneathAnAim || aims == null || aims.isAimed();
        Map<String, Delta> differing = new TreeMap<>();
        BiConsumer<String, @Nullable Aims> compare = (name, deeper) -> {
            Delta child = aimed(Node.childOf(before, name), Node.childOf(after, name), deeper, direct);
            if (child != null) {
                differing.put(name, child);
            }
        };
        if (aims == null || aims.isReplaced()) {
            namesIn(before, after).forEach(name -> compare.accept(name, null));
        } else {
            aims.below().forEach(compare);
        }
        return differing.isEmpty() ? null : new Delta(before, after, direct, compact(differing));
    }

    /** The names of the children of either. */
    public static Stream<String> namesIn(@Nullable Node one, @Nullable Node other) {
        Map<String, Node> first = Node.childrenOf(one);
        return Stream.concat(
                first.keySet().stream(),
                Node.childrenOf(other).keySet().stream().filter(name -> !first.containsKey(name)));
    }

    static Delta whole(@Nullable Node before, @Nullable Node after) {
        return new Delta(before, after, true, null);
    }

    /** Null if it was created. */
    public @Nullable Node before() {
        return before;
    }

    /** Null if it was removed. */
    public @Nullable Node after() {
        return after;
    }

    /** Whether it was created or removed, or a write was aimed at it or above it. */
    public boolean isDirect() {
        return direct;
    }

    /** How many of its children differ. */
    public int childCount() {
        return differing == null
                ? Node.childrenOf(before).size() + Node.childrenOf(after).size()
                : differing.size();
    }

    /** Null if that child does not differ. */
    public @Nullable Delta child(String name) {
        return differing == null ? between(Node.childOf(before, name), Node.childOf(after, name)) : differing.get(name);
    }

    /** Visits the children that differ, by name. */
    public void forEachChild(BiConsumer<String, Delta> visitor) {
        if (differing == null) {
            Node.childrenOf(before).forEach((name, child) -> visitor.accept(name, whole(child, null)));
            Node.childrenOf(after).forEach((name, child) -> visitor.accept(name, whole(null, child)));
        } else {
            differing.forEach(visitor);
        }
    }

    @Nullable
    Map<String, Delta> differing() {
        return differing;
    }

    /** Most differ in one child, and queues keep thousands. */
    private static Map<String, Delta> compact(Map<String, Delta> differing) {
        return differing.size() == 1 ? Map.copyOf(differing) : differing;
    }
}

package io.belfry.tree.change;

import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.PathPattern;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.LazyIterator;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists the differences that an interest covers, parents before their children, and keeps none of them. For one thread. */
final class DifferenceWalk extends LazyIterator<Difference> {
    private record Level(Difference parent, Iterator<Map.Entry<String, Delta>> children) {}

    private final List<String> pattern;
    private final DataChangeScope reach;
    private final Iterator<Difference> roots;
    private final Deque<Level> levels = new ArrayDeque<>();

    /** Starts from differences that are watched, or lie above those that are. */
    DifferenceWalk(List<String> pattern, DataChangeScope reach, Collection<Difference> roots) {
        this.pattern = pattern;
        this.reach = reach;
        this.roots = roots.iterator();
    }

    /** The child that this walk would go to under that name, if any. */
    @Nullable
    Difference childOf(Difference parent, String name) {
        String step = stepBelow(parent);
        Delta child = step != null && (step.equals(PathPattern.ANY) || step.equals(name))
                ? parent.delta().child(name)
                : null;
        return child != null && covers(parent, child) ? parent.child(name, child) : null;
    }

    @Override
    protected @Nullable Difference find() {
        for (Difference next; (next = advance()) != null; ) {
            String step = stepBelow(next);
            if (step != null) {
                levels.push(new Level(
                        next, step.equals(PathPattern.ANY) ? next.delta().children() : only(next, step)));
            }
            if (next.depth() >= pattern.size()) {
                return next;
            }
        }
        return null;
    }

    private @Nullable Difference advance() {
        for (Level level; (level = levels.peek()) != null; levels.pop()) {
            while (level.children().hasNext()) {
                Map.Entry<String, Delta> child = level.children().next();
                if (covers(level.parent(), child.getValue())) {
                    return level.parent().child(child.getKey(), child.getValue());
                }
            }
        }
        return roots.hasNext() ? roots.next() : null;
    }

    /** The name of the children that count, the wildcard for all, or null for none. */
    private @Nullable String stepBelow(Difference parent) {
        if (parent.depth() < pattern.size()) {
            return pattern.get(parent.depth());
        }
        return reach == DataChangeScope.SUBTREE || (reach == DataChangeScope.ONE && parent.depth() == pattern.size())
                ? PathPattern.ANY
                : null;
    }

    private boolean covers(Difference parent, Delta child) {
        return parent.depth() < pattern.size() || reach == DataChangeScope.SUBTREE || child.isDirect();
    }

    private static Iterator<Map.Entry<String, Delta>> only(Difference parent, String name) {
        Delta child = parent.delta().child(name);
        return child == null
                ? Collections.emptyIterator()
                : Map.of(name, child).entrySet().iterator();
    }
}

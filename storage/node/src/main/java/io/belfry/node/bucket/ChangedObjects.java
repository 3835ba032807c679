package io.belfry.node.bucket;

import static java.util.Objects.requireNonNull;

import io.belfry.tree.node.Delta;
import io.belfry.tree.node.LazyIterator;
import io.belfry.tree.node.TreeNode;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The children of a bucket's node that one commit changes, by name. They can be read again, also after later commits. The figures are the same on every replica. */
record ChangedObjects(Delta bucket) implements Iterable<ChangedObjects.Child> {
    /**
     * One of them.
     *
     * @param value its JSON after the commit or, if it is removed, before
     */
    record Child(String name, boolean removed, @Nullable Object value) {}

    /** An upper bound on the number of changed children. */
    int atMost() {
        return bucket.childCount();
    }

    /** An upper bound on their heap size, before and after the commit together. */
    long weight() {
        return Stream.of(bucket.before(), bucket.after())
                .filter(Objects::nonNull)
                .mapToLong(TreeNode::weight)
                .sum();
    }

    /** About how many bytes of the old tree this object keeps in the heap. */
    long displaced() {
        return bucket.weight();
    }

    @Override
    public Iterator<Child> iterator() {
        Iterator<Map.Entry<String, Delta>> children = bucket.children();
        return new LazyIterator<>() {
            @Override
            protected @Nullable Child find() {
                if (!children.hasNext()) {
                    return null;
                }
                Map.Entry<String, Delta> next = children.next();
                Delta child = next.getValue();
                TreeNode node = requireNonNull(child.after() == null ? child.before() : child.after());
                return new Child(next.getKey(), child.after() == null, node.json());
            }
        };
    }
}

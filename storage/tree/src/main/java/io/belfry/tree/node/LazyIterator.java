package io.belfry.tree.node;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * An iterator that searches for each item when it is asked. A stream would not do: its iterator collects all that
 * {@code flatMap} gives. For one thread.
 *
 * @param <T> what it finds
 */
public abstract class LazyIterator<T> implements Iterator<T> {
    private @Nullable T found;

    /** The next item, or null from the end on. */
    protected abstract @Nullable T find();

    @Override
    public final boolean hasNext() {
        if (found == null) {
            found = find();
        }
        return found != null;
    }

    @Override
    public final T next() {
        T item = hasNext() ? found : null;
        if (item == null) {
            throw new NoSuchElementException();
        }
        found = null;
        return item;
    }
}

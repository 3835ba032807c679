package io.belfry.tree.node;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An iterator that searches for each item when it is asked. A stream would not do: its iterator collects all that
 * {@code flatMap} gives. For one thread.
 *
 * @param <T> what it finds
 */
public abstract class LazyIterator<T> implements Iterator<T> {
    private @Nullable T found;

    /** Converts each item as it is taken. */
    public static <A, B> Iterator<B> map(Iterator<A> items, Function<A, B> convert) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return items.hasNext();
            }

            @Override
            public B next() {
                return convert.apply(items.next());
            }
        };
    }

    public static <A> Iterator<A> filter(Iterator<A> items, Predicate<A> wanted) {
        return new LazyIterator<>() {
            @Override
            protected @Nullable A find() {
                while (items.hasNext()) {
                    A item = items.next();
                    if (wanted.test(item)) {
                        return item;
                    }
                }
                return null;
            }
        };
    }

    /** Uses the iterator up. */
    public static int count(Iterator<?> items) {
        int count = 0;
        for (; items.hasNext(); items.next()) {
            count++;
        }
        return count;
    }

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

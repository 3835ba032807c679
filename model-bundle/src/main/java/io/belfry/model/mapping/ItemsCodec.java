package io.belfry.model.mapping;

import io.belfry.model.json.Pointer;
import io.belfry.model.json.ValueException;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.lang.reflect.Array;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A list, set or array: a JSON array. */
final class ItemsCodec extends Codec {
    private final Codec item;
    private final Function<Object, Collection<?>> open;
    private final Function<List<@Nullable Object>, Object> close;

    private ItemsCodec(
            Codec item, Function<Object, Collection<?>> open, Function<List<@Nullable Object>, Object> close) {
        this.item = item;
        this.open = open;
        this.close = close;
    }

    static Codec list(Codec item) {
        return new ItemsCodec(item, value -> (Collection<?>) value, Collections::unmodifiableList);
    }

    static Codec set(Codec item) {
        return new ItemsCodec(
                item, value -> (Collection<?>) value, items -> Collections.unmodifiableSet(new LinkedHashSet<>(items)));
    }

    static Codec array(Class<?> itemType, Codec item) {
        return new ItemsCodec(item, ArrayItems::new, items -> {
            Object array = Array.newInstance(itemType, items.size());
            for (int i = 0; i < items.size(); i++) {
                Array.set(array, i, items.get(i));
            }
            return array;
        });
    }

    @Override
    void writePresent(WireWriter out, Object value) {
        out.startArray();
        int index = 0;
        for (Object each : open.apply(value)) {
            try {
                item.write(out, each);
            } catch (RuntimeException e) {
                throw ValueException.of(e).within(index);
            }
            index++;
        }
        out.end();
    }

    @Override
    Object readPresent(WireReader in) {
        in.requireArray();
        List<@Nullable Object> items = new ArrayList<>();
        while (in.nextItem()) {
            try {
                items.add(item.read(in));
            } catch (ValueException e) {
                throw e.within(items.size());
            }
        }
        return close.apply(items);
    }

    @Override
    long sizeOf(Object value, SizeWalk walk) {
        if (value.getClass().isArray() && !(value instanceof Object[])) {
            return SizeWalk.OBJECT + (long) SizeWalk.SLOT * Array.getLength(value);
        }
        return walk.ofAll(item, open.apply(value));
    }

    @Override
    void requireMapped(Set<Class<?>> seen) {
        item.requireMapped(seen);
    }

    @Override
    @Nullable
    Object findInside(Object value, Pointer pointer, int step) {
        Collection<?> items = open.apply(value);
        int index = pointer.index(step);
        if (index < 0 || index >= items.size()) {
            return Pointer.MISSING;
        }
        return item.find(items instanceof List<?> list ? list.get(index) : items.toArray()[index], pointer, step + 1);
    }

    private static final class ArrayItems extends AbstractList<Object> {
        private final Object array;

        ArrayItems(Object array) {
            this.array = array;
        }

        @Override
        public Object get(int index) {
            return Array.get(array, index);
        }

        @Override
        public int size() {
            return Array.getLength(array);
        }
    }
}

package io.belfry.model.mapping;

import io.belfry.model.json.Excerpt;
import io.belfry.model.json.Pointer;
import io.belfry.model.json.ValueException;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A record: a JSON object with a member for each component. */
final class RecordCodec extends Codec {
    /** Kept by the record's own class, so that it goes when that class's loader does. */
    private static final ClassValue<RecordCodec> CODECS = new ClassValue<>() {
        @Override
        protected RecordCodec computeValue(Class<?> type) {
            return new RecordCodec(type, List.of());
        }
    };

    private final Class<?> type;
    private final List<Codec> typeArguments;
    /** Made on first use, since a record may contain itself. Threads that race make equal ones. */
    private @Nullable Shape shape;

    RecordCodec(Class<?> type, List<Codec> typeArguments) {
        this.type = type;
        this.typeArguments = typeArguments;
    }

    static RecordCodec of(Class<?> type) {
        return CODECS.get(type);
    }

    Class<?> type() {
        return type;
    }

    List<Codec> typeArguments() {
        return typeArguments;
    }

    private Shape shape() {
        Shape known = shape;
        if (known == null) {
            try {
                known = new Shape(this);
            } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
                throw new ValueException(
                        "the components of " + type.getName() + " cannot be reached: " + Excerpt.plain(e.toString()),
                        e);
            }
            shape = known;
        }
        return known;
    }

    @Override
    void writePresent(WireWriter out, Object value) {
        out.startObject();
        for (Component component : shape().components) {
            try {
                component.write(out, value);
            } catch (RuntimeException e) {
                throw ValueException.of(e).within(component.name());
            }
        }
        out.end();
    }

    @Override
    Object readPresent(WireReader in) {
        in.requireObject();
        Shape known = shape();
        Component[] components = known.components;
        @Nullable Object[] values = known.absent.clone();
        int expected = 0;
        while (true) {
            int index = expected;
            if (expected == components.length || !in.nextNameIs(components[expected].encodedName())) {
                String name = in.nextName();
                if (name == null) {
                    return construct(known, values);
                }
                index = known.indexOf(name);
            }
            in.next();
            if (index < 0) {
                in.skip();
                continue;
            }
            try {
                values[index] = components[index].read(in);
            } catch (ValueException e) {
                throw e.within(components[index].name());
            }
            expected = index + 1;
        }
    }

    private Object construct(Shape known, @Nullable Object[] values) {
        try {
            return (Object) known.constructor.invokeExact(values);
        } catch (Throwable e) {
            String lead = "the constructor of " + type.getName() + " threw ";
            throw new ValueException(
                    lead + Excerpt.plain(e.toString()), lead + e.getClass().getName(), e);
        }
    }

    /** The size of a whole payload; without a walk, and so without an allocation, where the record is flat. */
    long sizeOf(Object value) {
        Shape known = shape();
        if (!known.flat) {
            return sizeOf(value, new SizeWalk());
        }
        long size = known.fixedSize;
        for (Component component : known.sized) {
            Object content = component.orNull(value);
            size += content == null ? 0 : component.codec().sizeOf(content, SizeWalk.FLAT);
        }
        return size;
    }

    @Override
    long sizeOf(Object value, SizeWalk walk) {
        Shape known = shape();
        long size = known.fixedSize;
        for (Component component : known.sized) {
            size += walk.of(component.codec(), component.orNull(value));
        }
        return size;
    }

    @Override
    void requireMapped(Set<Class<?>> seen) {
        if (!seen.add(type)) {
            typeArguments.forEach(argument -> argument.requireMapped(seen));
            return;
        }
        for (Component component : shape().components) {
            try {
                component.codec().requireMapped(seen);
            } catch (ValueException e) {
                throw e.within(component.name());
            }
        }
    }

    @Override
    Map<?, ?> overlayMembers(Map<?, ?> stored, Map<?, ?> known, Map<?, ?> next) {
        Map<Object, @Nullable Object> members = new LinkedHashMap<>(stored);
        for (Component component : shape().components) {
            String name = component.name();
            members.put(
                    name,
                    stored.containsKey(name)
                            ? component.codec().overlay(stored.get(name), known.get(name), next.get(name))
                            : next.get(name));
        }
        return members;
    }

    @Override
    @Nullable
    Object findInside(Object value, Pointer pointer, int step) {
        Shape known = shape();
        int index = known.indexOf(pointer.name(step));
        if (index < 0) {
            return Pointer.MISSING;
        }
        Component component = known.components[index];
        try {
            return component.codec().find(component.valueIn(value), pointer, step + 1);
        } catch (RuntimeException e) {
            throw ValueException.of(e).within(component.name());
        }
    }

    private static final class Shape {
        final Component[] components;
        /** The components that are not primitive. */
        final Component[] sized;

        final @Nullable Object[] absent;
        final Map<String, Integer> indexes = new HashMap<>();
        final MethodHandle constructor;
        final long fixedSize;
        final boolean flat;

        Shape(RecordCodec owner) throws ReflectiveOperationException {
            RecordComponent[] declared = owner.type.getRecordComponents();
            components = new Component[declared.length];
            absent = new Object[declared.length];
            Class<?>[] types = new Class<?>[declared.length];
            List<Component> references = new ArrayList<>();
            for (int i = 0; i < declared.length; i++) {
                String name = declared[i].getName();
                components[i] = Component.of(declared[i], Codecs.of(declared[i].getGenericType(), owner));
                absent[i] = components[i].codec().absent();
                indexes.put(name, i);
                types[i] = declared[i].getType();
                if (!types[i].isPrimitive()) {
                    references.add(components[i]);
                }
            }
            Constructor<?> canonical = owner.type.getDeclaredConstructor(types);
            canonical.setAccessible(true);
            constructor = MethodHandles.lookup()
                    .unreflectConstructor(canonical)
                    .asFixedArity()
                    .asType(MethodType.genericMethodType(types.length))
                    .asSpreader(Object[].class, types.length);
            sized = references.toArray(Component[]::new);
            fixedSize = SizeWalk.OBJECT + 2L * SizeWalk.SLOT * declared.length;
            flat = references.stream()
                    .allMatch(
                            each -> each.codec().getClass() == ScalarCodec.class || each.codec() instanceof BytesCodec);
        }

        int indexOf(String name) {
            return indexes.getOrDefault(name, -1);
        }
    }
}

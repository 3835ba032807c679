package io.belfry.model.mapping;

import io.belfry.api.ValueType;
import io.belfry.model.json.ValueException;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values that stand alone, with no record around them to declare their type. Failures are {@link ValueException}s. */
public final class Mappings {
    /** Stands for the record around such a value. */
    private record Alone() {}

    private Mappings() {}

    /** Adds a place to look for value types, and returns what removes it. */
    public static Runnable addValueTypes(Function<Class<?>, @Nullable ValueType<?>> source) {
        ValueTypeCodec.SOURCES.add(source);
        return () -> ValueTypeCodec.SOURCES.remove(source);
    }

    /** Whether only a value type can give the class a JSON form. */
    public static boolean needsValueType(Class<?> type) {
        return Codecs.of(type, RecordCodec.of(Alone.class)) instanceof ValueTypeCodec;
    }

    public static void requireMapped(Class<?> type) {
        codecOf(type).requireMapped(new HashSet<>());
    }

    /** As {@link Codec#overlay}. */
    public static @Nullable Object overlay(
            Class<?> type, @Nullable Object stored, @Nullable Object known, @Nullable Object next) {
        return codecOf(type).overlay(stored, known, next);
    }

    public static WireReader.Reading<Object> readerOf(Class<?> type) {
        Codec codec = codecOf(type);
        return in -> {
            Object value = in.isNull() ? null : codec.readPresent(in);
            if (value == null) {
                throw ValueException.expected("a value", null);
            }
            return value;
        };
    }

    /** Writes JSON as it is, and anything else by its class. */
    public static void write(WireWriter out, @Nullable Object value) {
        if (value instanceof Map<?, ?> members) {
            out.startObject();
            members.forEach((key, member) -> {
                if (!(key instanceof String name)) {
                    throw new ValueException("the keys of a JSON object are strings");
                }
                out.text(name);
                writeWithin(out, name, member);
            });
            out.end();
        } else if (value instanceof Collection<?> items) {
            out.startArray();
            int index = 0;
            for (Object item : items) {
                writeWithin(out, index++, item);
            }
            out.end();
        } else if (value instanceof Optional<?> optional) {
            write(out, optional.orElse(null));
        } else {
            Codec codec = value == null || isJsonScalar(value) ? null : codecFor(value);
            (codec == null ? ObjectCodec.INSTANCE : codec).write(out, value);
        }
    }

    /** Null if nothing is known of its class. */
    static @Nullable Codec codecFor(Object value) {
        Class<?> type = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        Codec codec = Codecs.of(type, RecordCodec.of(Alone.class));
        return codec instanceof ValueTypeCodec ? ValueTypeCodec.forInstancesOf(type) : codec;
    }

    static boolean isJsonScalar(Object value) {
        return value instanceof String
                || value instanceof Boolean
                || (value instanceof Number && Scalars.of(value.getClass()) != null);
    }

    private static Codec codecOf(Class<?> type) {
        Codec codec = Codecs.of(type, RecordCodec.of(Alone.class));
        if (codec instanceof ChoiceCodec) {
            throw new ValueException(
                    "a record that stands alone does not say which case of a sealed interface it is; put the interface in a record");
        }
        return codec;
    }

    private static void writeWithin(WireWriter out, Object step, @Nullable Object value) {
        try {
            write(out, value);
        } catch (ValueException e) {
            throw e.within(step);
        }
    }
}

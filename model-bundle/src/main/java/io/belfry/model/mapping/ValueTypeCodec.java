package io.belfry.model.mapping;

import io.belfry.api.ValueType;
import io.belfry.model.json.Excerpt;
import io.belfry.model.json.JsonNumbers;
import io.belfry.model.json.Pointer;
import io.belfry.model.json.ValueException;
import io.belfry.model.wire.WireWriter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A class that only a {@link ValueType} can give a JSON form. That is looked up at each use, since services come and go while a
 * record's codec lasts as long as its class. Without one it fails when used, so that such an event still works on its own member.
 */
final class ValueTypeCodec extends ScalarCodec {
    static final List<Function<Class<?>, @Nullable ValueType<?>>> SOURCES = new CopyOnWriteArrayList<>();

    private final Class<?> type;

    ValueTypeCodec(Class<?> type) {
        super(value -> toJson(require(type), value), json -> parse(require(type), json));
        this.type = type;
    }

    /** The codec for an object's class, or for the nearest supertype that has a value type. */
    static @Nullable ValueTypeCodec forInstancesOf(@Nullable Class<?> type) {
        if (type == null || type == Object.class) {
            return null;
        }
        if (find(type) != null) {
            return new ValueTypeCodec(type);
        }
        ValueTypeCodec found = forInstancesOf(type.getSuperclass());
        for (Class<?> parent : type.getInterfaces()) {
            found = found == null ? forInstancesOf(parent) : found;
        }
        return found;
    }

    /** Fails for null too, so that the first event shows what is missing and not some later one. */
    @Override
    void write(WireWriter out, @Nullable Object value) {
        if (value == null) {
            require(type);
        }
        out.json(value == null ? null : view(value));
    }

    @Override
    @Nullable
    Object find(@Nullable Object value, Pointer pointer, int step) {
        require(type);
        return super.find(value, pointer, step);
    }

    @Override
    long sizeOf(Object value, SizeWalk walk) {
        ValueType<?> known = find(type);
        return known == null
                ? ObjectCodec.INSTANCE.sizeOf(value, walk)
                : SizeWalk.OBJECT + SizeWalk.ofScalar(toJson(known, value));
    }

    @Override
    void requireMapped(Set<Class<?>> seen) {
        require(type);
    }

    private static @Nullable ValueType<?> find(Class<?> type) {
        for (Function<Class<?>, @Nullable ValueType<?>> source : SOURCES) {
            ValueType<?> found = source.apply(type);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static ValueType<?> require(Class<?> type) {
        ValueType<?> found = find(type);
        if (found == null) {
            throw new ValueException(
                    type.getTypeName()
                            + " has no JSON form; register a ValueType for it, or use a record, a string, a number, an enum, or a List, Set or Map of those");
        }
        return found;
    }

    private static <T> Object toJson(ValueType<T> known, Object value) {
        Object json;
        try {
            json = known.toJson(known.type().cast(value));
        } catch (RuntimeException e) {
            throw ValueException.of(e);
        }
        if (json instanceof String || json instanceof Boolean) {
            return json;
        }
        if (json instanceof Number number) {
            return JsonNumbers.isSmallInteger(number) ? Numbers.narrow(number) : JsonNumbers.checked(number);
        }
        throw new ValueException(
                "the ValueType of " + known.type().getName() + " must give a string, a number or a boolean");
    }

    private static Object parse(ValueType<?> known, Object json) {
        String wanted = "a " + known.type().getName();
        Object value = null;
        try {
            if (json instanceof String || json instanceof Number || json instanceof Boolean) {
                value = known.parse(json.toString());
            }
        } catch (RuntimeException e) {
            throw new ValueException(
                    "expected " + wanted + ", found " + Excerpt.of(json) + ": " + Excerpt.plain(e.toString()),
                    "expected " + wanted,
                    null);
        }
        if (value == null) {
            throw ValueException.expected(wanted, json);
        }
        return value;
    }
}

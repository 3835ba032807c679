package io.belfry.model.mapping;

import io.belfry.model.json.Excerpt;
import io.belfry.model.json.ValueException;
import io.belfry.model.wire.FieldName;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/**
 * One component of a record. Whole numbers and strings, which most are, do not go through their codec.
 *
 * @param asLong the accessor of an {@code int} or a {@code long}, which boxes nothing
 */
record Component(
        String name,
        FieldName encodedName,
        Class<?> type,
        Codec codec,
        MethodHandle accessor,
        @Nullable MethodHandle asLong) {

    static Component of(RecordComponent declared, Codec codec) throws IllegalAccessException {
        Method method = declared.getAccessor();
        method.setAccessible(true);
        MethodHandle accessor = MethodHandles.lookup().unreflect(method);
        Class<?> type = declared.getType();
        return new Component(
                declared.getName(),
                new FieldName(declared.getName()),
                type,
                codec,
                accessor.asType(MethodType.genericMethodType(1)),
                type == long.class || type == int.class
                        ? accessor.asType(MethodType.methodType(long.class, Object.class))
                        : null);
    }

    void write(WireWriter out, Object record) {
        out.name(encodedName);
        if (asLong != null) {
            out.integer(longIn(asLong, record));
            return;
        }
        Object value = valueIn(record);
        if (type == String.class && value != null) {
            out.text((String) value);
        } else {
            codec.write(out, value);
        }
    }

    @Nullable
    Object read(WireReader in) {
        if (type == long.class && in.isInteger()) {
            return in.integer();
        }
        return type == String.class && in.isText() ? in.text() : codec.read(in);
    }

    @Nullable
    Object valueIn(Object record) {
        try {
            return (Object) accessor.invokeExact(record);
        } catch (Throwable e) {
            throw threw(e);
        }
    }

    @Nullable
    Object orNull(Object record) {
        try {
            return valueIn(record);
        } catch (ValueException e) {
            return null;
        }
    }

    private static long longIn(MethodHandle accessor, Object record) {
        try {
            return (long) accessor.invokeExact(record);
        } catch (Throwable e) {
            throw threw(e);
        }
    }

    private static ValueException threw(Throwable cause) {
        return new ValueException("the accessor threw " + Excerpt.plain(cause.toString()), cause);
    }
}

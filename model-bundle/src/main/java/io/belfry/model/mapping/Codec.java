package io.belfry.model.mapping;

import io.belfry.model.json.Pointer;
import io.belfry.model.json.ValueException;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How the values of one Java type appear as JSON. Thread-safe. Every failure is a {@link ValueException}. */
abstract class Codec {
    abstract void writePresent(WireWriter out, Object value);

    abstract @Nullable Object readPresent(WireReader in);

    /** Estimates the value's heap size in bytes. */
    abstract long sizeOf(Object value, SizeWalk walk);

    /** Finds the value that a pointer names, from {@code step} on. At least one step is left. */
    @Nullable
    Object findInside(Object value, Pointer pointer, int step) {
        return Pointer.MISSING;
    }

    /** The value as a JSON scalar, or as a {@link Composite}. */
    @Nullable
    Object view(Object value) {
        return new Composite(this, value);
    }

    /** What a field that is missing or null becomes. */
    @Nullable
    Object absent() {
        return null;
    }

    /** Throws unless all that such a value can hold has a JSON form. The records in {@code seen} have been looked at. */
    void requireMapped(Set<Class<?>> seen) {}

    /**
     * Applies a change to stored JSON, and keeps the members that only another version of a record knows.
     *
     * @param known the stored value as this codec writes it after reading it
     */
    final @Nullable Object overlay(@Nullable Object stored, @Nullable Object known, @Nullable Object next) {
        if (Objects.equals(known, next)) {
            return stored;
        }
        return stored instanceof Map<?, ?> whole && known instanceof Map<?, ?> before && next instanceof Map<?, ?> after
                ? overlayMembers(whole, before, after)
                : next;
    }

    Map<?, ?> overlayMembers(Map<?, ?> stored, Map<?, ?> known, Map<?, ?> next) {
        return next;
    }

    void write(WireWriter out, @Nullable Object value) {
        if (value == null) {
            out.json(null);
        } else {
            writePresent(out, value);
        }
    }

    final @Nullable Object read(WireReader in) {
        return in.isNull() ? absent() : readPresent(in);
    }

    @Nullable
    Object find(@Nullable Object value, Pointer pointer, int step) {
        if (step == pointer.length()) {
            return value == null ? null : view(value);
        }
        return value == null ? Pointer.MISSING : findInside(value, pointer, step);
    }
}

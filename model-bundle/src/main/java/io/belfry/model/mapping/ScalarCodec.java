package io.belfry.model.mapping;

import static java.util.Objects.requireNonNull;

import io.belfry.model.json.JsonNumbers;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A type whose values are JSON strings, numbers or booleans. */
sealed class ScalarCodec extends Codec permits ValueTypeCodec {
    private final UnaryOperator<Object> toJson;
    private final UnaryOperator<Object> fromJson;
    private final @Nullable Object absent;

    ScalarCodec(UnaryOperator<Object> toJson, UnaryOperator<Object> fromJson) {
        this(toJson, fromJson, null);
    }

    private ScalarCodec(UnaryOperator<Object> toJson, UnaryOperator<Object> fromJson, @Nullable Object absent) {
        this.toJson = toJson;
        this.fromJson = fromJson;
        this.absent = absent;
    }

    /** A copy for the primitive type, which reads a missing or null field as {@code zero}. */
    ScalarCodec orElse(Object zero) {
        return new ScalarCodec(toJson, fromJson, zero);
    }

    Object fromJson(Object json) {
        return fromJson.apply(json);
    }

    @Override
    void writePresent(WireWriter out, Object value) {
        if (value instanceof String text) {
            out.text(text);
        } else if (JsonNumbers.isSmallInteger(value)) {
            out.integer(((Number) value).longValue());
        } else {
            out.json(toJson.apply(value));
        }
    }

    @Override
    Object readPresent(WireReader in) {
        return fromJson.apply(requireNonNull(in.json()));
    }

    @Override
    long sizeOf(Object value, SizeWalk walk) {
        return SizeWalk.ofScalar(value);
    }

    @Override
    Object view(Object value) {
        return toJson.apply(value);
    }

    @Override
    @Nullable
    Object absent() {
        return absent;
    }
}

package io.belfry.model.mapping;

import io.belfry.model.wire.Cbor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Bounds the work of one size estimate. Past its allowance, what it has not seen counts like what it has. */
public final class SizeWalk {
    /** For values that hold no containers, and so never spend anything. */
    static final SizeWalk FLAT = new SizeWalk();

    static final int SLOT = 8;
    static final int OBJECT = 24;

    private static final int MAX_VISITS = 16_384;
    private static final int MAX_DEPTH = Cbor.MAX_DEPTH;

    private int visits;
    private int depth;

    SizeWalk() {}

    public static long ofJson(Map<String, @Nullable Object> json) {
        return json.isEmpty() ? 0 : new SizeWalk().of(JsonCodec.INSTANCE, json);
    }

    long of(Codec codec, @Nullable Object value) {
        if (value == null) {
            return SLOT;
        }
        visits++;
        if (depth >= MAX_DEPTH || visits > 2 * MAX_VISITS) {
            return OBJECT;
        }
        depth++;
        try {
            return SLOT + codec.sizeOf(value, this);
        } catch (RuntimeException e) {
            // Encoding reports what is wrong with the value; an estimate has nobody to tell.
            return OBJECT;
        } finally {
            depth--;
        }
    }

    long ofAll(Codec codec, Collection<?> items) {
        long sum = 0;
        int seen = 0;
        for (Object item : items) {
            sum += of(codec, item);
            seen++;
            if (visits > MAX_VISITS) {
                return Math.min(Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, sum / seen) * items.size());
            }
        }
        return OBJECT + sum;
    }

    long ofMap(Codec keys, Codec values, Map<?, ?> members) {
        return ofAll(values, members.values()) + ofAll(keys, members.keySet()) + (long) OBJECT * members.size();
    }

    static long ofScalar(Object value) {
        if (value instanceof String text) {
            return OBJECT + (long) text.length();
        }
        if (value instanceof BigInteger number) {
            return OBJECT + number.bitLength() / 8L;
        }
        return value instanceof BigDecimal number ? ofScalar(number.unscaledValue()) : OBJECT;
    }
}

package io.belfry.model.internal;

import io.belfry.model.json.JsonNumbers;
import io.belfry.model.json.Pointer;
import io.belfry.model.json.ValueException;
import io.belfry.model.mapping.Composite;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The key of the by-key policy. Equal keys hash equally on every member and JVM, whatever form the event has there.
 * Members of a cluster must agree on this function, so it cannot change. Immutable.
 */
public final class EventKey {
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;
    private static final long NULL = 1;
    private static final long BOOLEAN = 2;
    private static final long INTEGER = 3;
    private static final long DECIMAL = 4;
    private static final long STRING = 5;
    private static final long ARRAY = 6;
    private static final long OBJECT = 7;
    private static final int MAX_LONG_DIGITS = 19;

    private final Pointer pointer;

    private EventKey(Pointer pointer) {
        this.pointer = pointer;
    }

    /**
     * The key at a JSON Pointer into the payload.
     *
     * @throws IllegalArgumentException if it is not one
     */
    public static EventKey at(String pointer) {
        return new EventKey(Pointer.parse(pointer));
    }

    /** 64 well mixed bits. A key that is missing, or that cannot be read, hashes as null. */
    public long hash(BrokerEvent e) {
        try {
            return hashOf(Composite.expand(e.findInPayload(pointer)));
        } catch (ValueException | EventFormatException | ArithmeticException unreadable) {
            return hashOf(null);
        }
    }

    private static long hashOf(@Nullable Object json) {
        if (json instanceof String text) {
            return mix(STRING, digest(text));
        }
        if (json instanceof Number number) {
            return JsonNumbers.isSmallInteger(number)
                    ? mix(INTEGER, number.longValue())
                    : hashOfDecimal(JsonNumbers.decimal(number));
        }
        if (json instanceof Boolean flag) {
            return mix(BOOLEAN, flag ? 1 : 0);
        }
        long sum = 0;
        if (json instanceof Map<?, ?> members) {
            for (Map.Entry<?, ?> member : members.entrySet()) {
                sum += mix(hashOf(member.getKey()), hashOf(member.getValue()));
            }
            return mix(OBJECT, sum);
        }
        if (json instanceof List<?> items) {
            // Order is left out because an array may stand for a Set, whose order differs from one JVM to the next.
            for (Object item : items) {
                sum += hashOf(item);
            }
            return mix(ARRAY, sum);
        }
        return mix(NULL, 0);
    }

    private static long hashOfDecimal(BigDecimal number) {
        BigDecimal bare = number.stripTrailingZeros();
        if (bare.scale() <= 0 && (long) bare.precision() - bare.scale() <= MAX_LONG_DIGITS) {
            BigInteger whole = bare.toBigInteger();
            if (whole.bitLength() < Long.SIZE) {
                return mix(INTEGER, whole.longValue());
            }
        }
        return mix(mix(DECIMAL, bare.scale()), digest(bare.unscaledValue().toString()));
    }

    private static long digest(String text) {
        long hash = text.length();
        for (int i = 0; i < text.length(); i++) {
            hash = (Long.rotateLeft(hash, 23) ^ text.charAt(i)) * GOLDEN;
        }
        return hash;
    }

    /** SplitMix64's finaliser. */
    private static long mix(long seed, long value) {
        long bits = seed * GOLDEN + value;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }
}

package io.belfry.model.internal;

import io.belfry.model.json.JsonNumbers;
import io.belfry.model.json.Pointer;
import io.belfry.model.json.ValueException;
import io.belfry.model.mapping.Composite;
import io.belfry.model.mapping.Payloads;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The key of an event. Equal keys hash equally on every member and JVM, whatever form the event has there.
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
    private static final int MAX_PLAIN_DIGITS = 256;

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

    /** The key as a claim spells it, or null unless it is a string, a number or a boolean. */
    public @Nullable String text(BrokerEvent e) {
        try {
            Object json = e.findInPayload(pointer);
            return json instanceof Integer || json instanceof Long ? json.toString() : textOf(json);
        } catch (ValueException | EventFormatException | ArithmeticException unreadable) {
            return null;
        }
    }

    /** The key as a JSON value that equals the same key in any form of event, or null if there is none. */
    public @Nullable Object value(BrokerEvent e) {
        try {
            Object json = Composite.expand(e.findInPayload(pointer));
            if (json instanceof Number number) {
                return JsonNumbers.decimal(number).stripTrailingZeros();
            }
            return Pointer.MISSING.equals(json) ? null : json;
        } catch (ValueException | EventFormatException | ArithmeticException unreadable) {
            return null;
        }
    }

    /** The key as a JSON value that has the same {@link #hash} and {@link #text}; null if there is none. */
    public @Nullable Object json(Map<String, ?> payload) {
        Object json = pointer.find(payload, 0);
        return Pointer.MISSING.equals(json) ? null : json;
    }

    /** An application's key as the JSON value that an event would hold. */
    public static @Nullable Object jsonOf(@Nullable Object key) {
        return Payloads.jsonOf(key);
    }

    /** What {@link #text} gives for a JSON value. */
    public static @Nullable String textOf(@Nullable Object json) {
        if (json instanceof Number number) {
            BigDecimal bare = JsonNumbers.decimal(number).stripTrailingZeros();
            return Math.abs((long) bare.scale()) <= MAX_PLAIN_DIGITS ? bare.toPlainString() : bare.toString();
        }
        return json instanceof String || json instanceof Boolean ? json.toString() : null;
    }

    /** What {@link #hash} gives for a JSON value. */
    public static long hashOf(@Nullable Object json) {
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

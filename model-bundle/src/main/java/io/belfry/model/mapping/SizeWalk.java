package io.belfry.model.mapping;

import io.belfry.model.wire.Cbor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates what one value takes of the heap. It stops at {@link #MAX_BYTES}, so a value that contains itself ends too. */
public final class SizeWalk {
    /** Above any event that can travel, and small enough that a few of them add up within an int. */
    public static final int MAX_BYTES = 256 << 20;

    /** A shared walk for values that hold no containers, and so never change its counters. */
    static final SizeWalk FLAT = new SizeWalk();

    static final int SLOT = 8;
    static final int OBJECT = 24;

    private static final int STRING = 40;
    private static final int LARGE_NUMBER = 96;

    /** A list with its array, and the wrapper that makes it unmodifiable. */
    private static final int LIST = 64;

    /** A map with its table, its wrapper, and the views that reading it leaves behind. */
    private static final int MAP = 168;

    /** The smallest region of G1, which it uses for heaps of up to 2 GB. */
    private static final int REGION = 1 << 20;

    private static final int MEMBER = 32;
    private static final int MAX_VISITS = MAX_BYTES / (SLOT + OBJECT);
    private static final int MAX_DEPTH = Cbor.MAX_DEPTH;

    private int visits;
    private int depth;

    SizeWalk() {}

    public static long ofJson(Map<String, @Nullable Object> json) {
        return json.isEmpty() ? 0 : new SizeWalk().of(ObjectCodec.INSTANCE, json);
    }

    /** What an array with so many bytes takes. G1 gives whole regions to an array of half a region or more. */
    public static long ofArray(long bytes) {
        return bytes + OBJECT < REGION / 2 ? bytes : (bytes + OBJECT + REGION - 1) / REGION * REGION;
    }

    long of(Codec codec, @Nullable Object value) {
        if (value == null) {
            return SLOT;
        }
        visits++;
        if (depth >= MAX_DEPTH || visits > MAX_VISITS) {
            return SLOT + OBJECT;
        }
        depth++;
        try {
            return SLOT + codec.sizeOf(value, this);
        } catch (RuntimeException e) {
            // Ignored here: encoding will report what is wrong with the value.
            return OBJECT;
        } finally {
            depth--;
        }
    }

    long ofAll(Codec codec, Collection<?> items) {
        long sum = LIST;
        for (Object item : items) {
            sum += of(codec, item);
            if (sum > MAX_BYTES) {
                break;
            }
        }
        return sum;
    }

    @SuppressWarnings("ReferenceEquality") // All empty JSON objects are that one instance.
    long ofMap(Codec keys, Codec values, Map<?, ?> members) {
        long sum = members == Collections.emptyMap() ? 0 : MAP;
        for (Map.Entry<?, ?> member : members.entrySet()) {
            sum += MEMBER + of(keys, member.getKey()) + of(values, member.getValue());
            if (sum > MAX_BYTES) {
                break;
            }
        }
        return sum;
    }

    static long ofScalar(Object value) {
        if (value instanceof String text) {
            return STRING + ofArray((isLatin1(text) ? 1L : 2L) * text.length());
        }
        if (value instanceof BigInteger number) {
            return LARGE_NUMBER + number.bitLength() / 8L;
        }
        return value instanceof BigDecimal number ? ofScalar(number.unscaledValue()) : OBJECT;
    }

    /** The JVM stores other text in two bytes a character. */
    private static boolean isLatin1(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return false;
            }
        }
        return true;
    }
}

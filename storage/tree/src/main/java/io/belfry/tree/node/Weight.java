package io.belfry.tree.node;

import io.belfry.model.internal.JsonBytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * About how many bytes of the heap the parts of a tree take. Replicas refuse commits by these figures, also when they
 * replay their log, so to change one is to change the log's format.
 */
public final class Weight {
    static final int BRANCH = 56;
    static final int LEAF = 32;

    private static final int MEMBER = 40;
    private static final int OBJECT = 168;
    private static final int ARRAY = 104;
    private static final int SLOT = 6;
    private static final int STRING = 40;
    private static final int BOX = 16;
    private static final long LARGE_NUMBER = 96;

    private Weight() {}

    /** Of a JSON value outside a tree, or in a leaf. */
    public static long of(@Nullable Object value) {
        if (value instanceof String text) {
            return ofText(text);
        }
        if (value instanceof Map<?, ?> members) {
            long sum = OBJECT;
            for (Map.Entry<?, ?> member : members.entrySet()) {
                sum += ofName(String.valueOf(member.getKey())) + of(member.getValue());
            }
            return sum;
        }
        if (value instanceof List<?> items) {
            long sum = ARRAY;
            for (Object item : items) {
                sum += SLOT + of(item);
            }
            return sum;
        }
        if (value instanceof BigDecimal decimal) {
            return LARGE_NUMBER + decimal.precision() / 2;
        }
        if (value instanceof BigInteger whole && whole.bitLength() >= Long.SIZE) {
            return LARGE_NUMBER + whole.bitLength() / Byte.SIZE;
        }
        return value instanceof Number ? BOX : 0;
    }

    /** At most what {@link #of} gives for an encoded value, and more than a third of what its objects weigh. */
    public static long leastOf(byte[] encoded) {
        return JsonBytes.weigh(encoded, STRING, ARRAY);
    }

    /** The bytes copied when some members of an object change: the path to each in the sorted map that holds them. */
    static long ofCopy(int members, int changed) {
        int levels = Integer.SIZE - Integer.numberOfLeadingZeros(members);
        return BRANCH + MEMBER * Math.min(members, (long) changed * levels);
    }

    /** Of a member, without its value. */
    static long ofName(String name) {
        return MEMBER + ofText(name);
    }

    private static long ofText(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return STRING + 2L * text.length();
            }
        }
        return STRING + (long) text.length();
    }
}

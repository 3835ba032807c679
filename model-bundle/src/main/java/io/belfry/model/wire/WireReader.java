package io.belfry.model.wire;

import io.belfry.model.json.JsonNumbers;
import io.belfry.model.json.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cursor over an event's body, which may be damaged or hostile. For one thread. */
public final class WireReader {
    private final byte[] bytes;
    private int position;
    private int depth;

    // The value that the cursor is on. The content of text or bytes ends at the position.
    private int first;
    private long argument;
    private @Nullable Object tagged;

    /** What is read from a body, starting on its first value. */
    public interface Reading<T> {
        T from(WireReader in);
    }

    private WireReader(byte[] bytes, int offset) {
        this.bytes = bytes;
        this.position = offset;
    }

    /** Reads from a body; whatever goes wrong is a {@link ValueException}. */
    public static <T> T read(byte[] bytes, int offset, Reading<T> reading) {
        try {
            WireReader reader = new WireReader(bytes, offset);
            reader.next();
            return reading.from(reader);
        } catch (RuntimeException e) {
            throw ValueException.of(e);
        }
    }

    /** Reads a body that is one JSON value. */
    public static @Nullable Object readJson(byte[] bytes) {
        return read(bytes, 0, in -> Optional.ofNullable(in.json())).orElse(null);
    }

    /** Moves to the next value. */
    public void next() {
        if (!nextItem()) {
            throw damaged("a value is missing");
        }
    }

    /** Moves to an array's next item; false after the last. */
    public boolean nextItem() {
        step();
        if (first == Cbor.END) {
            depth--;
            return false;
        }
        if (isContainer()) {
            if (++depth > Cbor.MAX_DEPTH) {
                throw damaged("their nesting depth is over " + Cbor.MAX_DEPTH);
            }
        } else if (major() == Cbor.TAG) {
            int tag = first;
            tagged = readTagged(argument);
            first = tag;
        }
        return true;
    }

    /** Moves past an object's next name if it is this one, and otherwise stays. */
    public boolean nextNameIs(FieldName expected) {
        byte[] name = expected.encoded;
        int end = position + name.length;
        boolean isShort = name.length <= FieldName.SHORT_BYTES && position + FieldName.SHORT_BYTES <= bytes.length;
        boolean same = isShort
                ? (BigEndian.get(bytes, position) & expected.headMask) == expected.head
                        && (BigEndian.get(bytes, position + Long.BYTES) & expected.tailMask) == expected.tail
                : end <= bytes.length && Arrays.equals(bytes, position, end, name, 0, name.length);
        if (same) {
            position = end;
        }
        return same;
    }

    /** Moves to an object's next name; null after the last. */
    public @Nullable String nextName() {
        if (!nextItem()) {
            return null;
        }
        if (json() instanceof String name) {
            return name;
        }
        throw damaged("a name is not a string");
    }

    public boolean isNull() {
        return first == Cbor.NULL;
    }

    public boolean isText() {
        return major() == Cbor.TEXT;
    }

    public String text() {
        return new String(bytes, position - (int) argument, (int) argument, StandardCharsets.UTF_8);
    }

    /** Whether it is on a number that {@link #integer} reads. */
    public boolean isInteger() {
        return major() <= Cbor.NEGATIVE;
    }

    public boolean isBinary() {
        return major() == Cbor.BYTES;
    }

    public byte[] binary() {
        return Arrays.copyOfRange(bytes, position - (int) argument, position);
    }

    public void requireObject() {
        if (first != Cbor.OBJECT) {
            throw ValueException.expected("an object", json());
        }
    }

    public void requireArray() {
        if (first != Cbor.ARRAY) {
            throw ValueException.expected("an array", json());
        }
    }

    /** Moves to the end of the current value. */
    public void skip() {
        int outside = isContainer() ? depth - 1 : depth;
        while (depth > outside) {
            nextItem();
        }
    }

    /** Like {@link #skip}, and adds up a weight for each text and one for each object or array on the way. */
    public long weigh(int perText, int perContainer) {
        int outside = isContainer() ? depth - 1 : depth;
        long sum = 0;
        while (true) {
            sum += (isText() ? perText : 0) + (isContainer() ? perContainer : 0);
            if (depth <= outside) {
                return sum;
            }
            nextItem();
        }
    }

    private boolean isContainer() {
        return first == Cbor.OBJECT || first == Cbor.ARRAY;
    }

    /** Reads the current value as unmodifiable JSON. */
    public @Nullable Object json() {
        int major = major();
        if (major == Cbor.TEXT) {
            return text();
        }
        if (major > Cbor.NEGATIVE) {
            return other();
        }
        long value = integer();
        if (value == (int) value && (first & ~Cbor.MAJOR_BITS) != Cbor.EIGHT_BYTES) {
            return (int) value;
        }
        return value;
    }

    public Map<String, @Nullable Object> object() {
        requireObject();
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String name = nextName(); name != null; name = nextName()) {
            next();
            members.put(name, json());
        }
        return members.isEmpty() ? Collections.emptyMap() : Collections.unmodifiableMap(members);
    }

    private @Nullable Object other() {
        if (major() == Cbor.TAG) {
            return tagged;
        }
        if (isBinary()) {
            return Base64.getEncoder().encodeToString(binary());
        }
        return switch (first) {
            case Cbor.OBJECT -> object();
            case Cbor.ARRAY -> array();
            case Cbor.TRUE -> true;
            case Cbor.FALSE -> false;
            case Cbor.NULL -> null;
            case Cbor.FLOAT -> JsonNumbers.checked(Float.intBitsToFloat((int) argument));
            case Cbor.DOUBLE -> JsonNumbers.checked(Double.longBitsToDouble(argument));
            default -> throw damaged("a value is of no known kind");
        };
    }

    private List<@Nullable Object> array() {
        List<@Nullable Object> items = new ArrayList<>();
        while (nextItem()) {
            items.add(json());
        }
        return items.isEmpty() ? Collections.emptyList() : Collections.unmodifiableList(items);
    }

    public long integer() {
        if (major() > Cbor.NEGATIVE || argument < 0) {
            throw damaged("a number is not one");
        }
        return major() == Cbor.NEGATIVE ? ~argument : argument;
    }

    private Object readTagged(long tag) {
        step();
        if (tag == Cbor.TAG_SHORT) {
            return (short) integer();
        }
        if (tag == Cbor.TAG_BYTE) {
            return (byte) integer();
        }
        if (tag == Cbor.TAG_UTF_16 && isBinary()) {
            return ByteBuffer.wrap(binary()).asCharBuffer().toString();
        }
        if (tag != Cbor.TAG_DECIMAL || first != Cbor.PAIR) {
            return bigInteger(tag);
        }
        step();
        int scale = Math.toIntExact(-integer());
        step();
        long mantissaTag = major() == Cbor.TAG ? argument : -1;
        step();
        return new BigDecimal(bigInteger(mantissaTag), scale);
    }

    private BigInteger bigInteger(long tag) {
        if ((tag != Cbor.TAG_BIG_POSITIVE && tag != Cbor.TAG_BIG_NEGATIVE) || !isBinary()) {
            throw damaged("a tag is of no known kind");
        }
        BigInteger magnitude = new BigInteger(1, binary());
        return (BigInteger) JsonNumbers.checked(tag == Cbor.TAG_BIG_NEGATIVE ? magnitude.not() : magnitude);
    }

    private int major() {
        return first & Cbor.MAJOR_BITS;
    }

    /** Reads a first byte with its argument, and passes the content of text or bytes. */
    private void step() {
        first = bytes[advance(1)] & 0xFF;
        long value = first & ~Cbor.MAJOR_BITS;
        if (value >= Cbor.ONE_BYTE && value <= Cbor.EIGHT_BYTES) {
            value = unsigned(1 << (value - Cbor.ONE_BYTE));
        }
        argument = value;
        if (major() == Cbor.TEXT || major() == Cbor.BYTES) {
            advance(value);
        }
    }

    private long unsigned(int width) {
        int at = advance(width);
        if (at + Long.BYTES <= bytes.length) {
            return BigEndian.get(bytes, at) >>> (Long.SIZE - Byte.SIZE * width);
        }
        long value = 0;
        for (; at < position; at++) {
            value = value << 8 | (bytes[at] & 0xFF);
        }
        return value;
    }

    private int advance(long length) {
        int start = position;
        if (length < 0 || length > bytes.length - start) {
            throw damaged("they end too early");
        }
        position = start + (int) length;
        return start;
    }

    private static ValueException damaged(String how) {
        return new ValueException("its bytes are damaged (" + how + ")");
    }
}

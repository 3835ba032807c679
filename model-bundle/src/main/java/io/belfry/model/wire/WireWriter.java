package io.belfry.model.wire;

import io.belfry.model.json.JsonNumbers;
import io.belfry.model.json.JsonWriter;
import io.belfry.model.json.ObjectPool;
import io.belfry.model.json.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Writes one event, and stops as soon as it passes a limit. For one thread; one that failed is simply dropped. */
public final class WireWriter {
    private static final ObjectPool<WireWriter> SPARES = new ObjectPool<>();
    private static final int KEPT_BYTES = 8192;

    /** Spare bytes at the buffer's end, so that a short value can be written as whole longs. */
    private static final int SLACK = FieldName.SHORT_BYTES;

    /** From this length on, the JDK's encoder is quicker than a look at each character. */
    private static final int LONG_TEXT = 24;

    private final byte[] kept = new byte[KEPT_BYTES + SLACK];
    private byte[] bytes = kept;
    private int size;
    private int room;
    private int maxBytes;
    private int maxDepth;
    private int depth;
    private int deepest;

    /** An event's bytes, and how deep it is nested. */
    @SuppressWarnings("ArrayRecordComponent") // Shared on purpose, and never compared.
    public record Encoded(byte[] bytes, int depth) {
        /** The bytes, if the limits allow them. */
        public byte[] within(int maxBytes, int maxDepth) {
            if (bytes.length > maxBytes) {
                throw new ValueException(tooLarge(maxBytes));
            }
            if (depth > maxDepth) {
                throw new ValueException(tooDeep(maxDepth));
            }
            return bytes;
        }
    }

    private WireWriter() {}

    public static String tooLarge(int maxBytes) {
        return "the event is larger than the limit of " + maxBytes + " bytes";
    }

    public static String tooDeep(int maxDepth) {
        return "the event is nested deeper than the limit of " + maxDepth;
    }

    public static WireWriter start(int maxBytes, int maxDepth) {
        WireWriter spare = SPARES.take();
        WireWriter writer = spare == null ? new WireWriter() : spare;
        writer.maxBytes = maxBytes;
        writer.room = Math.min(maxBytes, KEPT_BYTES);
        writer.maxDepth = maxDepth;
        writer.deepest = 0;
        return writer;
    }

    /** Writes what {@link EventHeader} reads. */
    public void header(long idHigh, long idLow, long timeMillis, byte[] names) {
        fixed(EventHeader.VERSION, idHigh, Long.BYTES);
        reserve(2 * Long.BYTES);
        put(idLow, Long.BYTES);
        put(timeMillis, Long.BYTES);
        raw(names);
    }

    /** Returns what was written; the writer must not be used again. */
    public Encoded finish() {
        Encoded encoded = new Encoded(Arrays.copyOf(bytes, size), deepest);
        release();
        return encoded;
    }

    /** Like {@link #finish}, but only lends the bytes, with their length. */
    public void finish(ObjIntConsumer<byte[]> borrower) {
        borrower.accept(bytes, size);
        release();
    }

    public void startObject() {
        descend(Cbor.OBJECT);
    }

    public void startArray() {
        descend(Cbor.ARRAY);
    }

    /** Ends the innermost object or array. */
    public void end() {
        depth--;
        single(Cbor.END);
    }

    public void name(FieldName name) {
        int length = name.encoded.length;
        if (length > FieldName.SHORT_BYTES) {
            raw(name.encoded);
            return;
        }
        reserve(length);
        BigEndian.set(bytes, size, name.head);
        BigEndian.set(bytes, size + Long.BYTES, name.tail);
        size += length;
    }

    /** Writes a string, or a member's name. */
    @SuppressWarnings("deprecation") // That getBytes keeps each character's low byte, which is all that ASCII has.
    public void text(String text) {
        int length = text.length();
        reserve(length);
        if (length < LONG_TEXT && isAscii(text)) {
            head(Cbor.TEXT, length);
            reserve(length);
            text.getBytes(0, length, bytes, size);
            size += length;
            return;
        }
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        // The encoder writes a question mark for a lone surrogate.
        if ((length < LONG_TEXT || BigEndian.contains(utf8, '?')) && hasLoneSurrogate(text)) {
            ByteBuffer units = ByteBuffer.allocate(2 * text.length());
            units.asCharBuffer().put(text);
            head(Cbor.TAG, Cbor.TAG_UTF_16);
            binary(units.array());
        } else {
            head(Cbor.TEXT, utf8.length);
            raw(utf8);
        }
    }

    public void binary(byte[] value) {
        head(Cbor.BYTES, value.length);
        raw(value);
    }

    /** Writes a number that is read back as an Integer if it fits one, and else as a Long. */
    public void integer(long value) {
        if (value == (int) value) {
            head(value < 0 ? Cbor.NEGATIVE : Cbor.UNSIGNED, (int) (value < 0 ? ~value : value));
        } else {
            wide(value);
        }
    }

    /** Writes any JSON value so that it is read back equal, with each number in the same Java class. */
    public void json(@Nullable Object value) {
        if (value == null) {
            single(Cbor.NULL);
        } else if (value instanceof String text) {
            text(text);
        } else if (value instanceof Integer number) {
            integer(number);
        } else if (value instanceof Boolean flag) {
            single(flag ? Cbor.TRUE : Cbor.FALSE);
        } else if (value instanceof Number number) {
            number(JsonNumbers.checked(number));
        } else if (value instanceof Map<?, ?> members) {
            object(members);
        } else if (value instanceof List<?> items) {
            array(items);
        } else {
            throw JsonNumbers.notJson(value);
        }
    }

    private void number(Number number) {
        if (number instanceof Long) {
            wide(number.longValue());
        } else if (number instanceof Double) {
            fixed(Cbor.DOUBLE, Double.doubleToLongBits(number.doubleValue()), Double.BYTES);
        } else if (number instanceof Float) {
            fixed(Cbor.FLOAT, Float.floatToIntBits(number.floatValue()), Float.BYTES);
        } else if (number instanceof BigDecimal value) {
            head(Cbor.TAG, Cbor.TAG_DECIMAL);
            single(Cbor.PAIR);
            integer(-(long) value.scale());
            number(value.unscaledValue());
        } else if (number instanceof BigInteger value) {
            head(Cbor.TAG, value.signum() < 0 ? Cbor.TAG_BIG_NEGATIVE : Cbor.TAG_BIG_POSITIVE);
            binary((value.signum() < 0 ? value.not() : value).toByteArray());
        } else {
            head(Cbor.TAG, number instanceof Short ? Cbor.TAG_SHORT : Cbor.TAG_BYTE);
            integer(number.intValue());
        }
    }

    private void object(Map<?, ?> members) {
        startObject();
        for (Map.Entry<?, ?> member : members.entrySet()) {
            if (!(member.getKey() instanceof String name)) {
                throw new ValueException("the keys of a JSON object are strings");
            }
            try {
                text(name);
                json(member.getValue());
            } catch (ValueException e) {
                throw e.within(name);
            }
        }
        end();
    }

    private void array(List<?> items) {
        startArray();
        int index = 0;
        for (Object item : items) {
            try {
                json(item);
            } catch (ValueException e) {
                throw e.within(index);
            }
            index++;
        }
        end();
    }

    private void descend(int container) {
        if (++depth > maxDepth) {
            throw new ValueException(tooDeep(maxDepth));
        }
        deepest = Math.max(deepest, depth);
        single(container);
    }

    private static boolean isAscii(String text) {
        int bits = 0;
        for (int i = 0; i < text.length(); i++) {
            bits |= text.charAt(i);
        }
        return bits < 0x80;
    }

    private static boolean hasLoneSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (JsonWriter.isLoneSurrogate(text, i)) {
                return true;
            }
        }
        return false;
    }

    /** Always writes eight bytes, however small the value, which tells the reader that it is a Long. */
    private void wide(long value) {
        fixed((value < 0 ? Cbor.NEGATIVE : Cbor.UNSIGNED) | Cbor.EIGHT_BYTES, value < 0 ? ~value : value, Long.BYTES);
    }

    private void head(int major, int argument) {
        if (argument < Cbor.ONE_BYTE) {
            single(major | argument);
        } else {
            int step = argument < 1 << 8 ? 0 : argument < 1 << 16 ? 1 : 2;
            fixed(major | (Cbor.ONE_BYTE + step), argument, 1 << step);
        }
    }

    private void single(int first) {
        reserve(1);
        bytes[size++] = (byte) first;
    }

    private void fixed(int first, long value, int width) {
        reserve(1 + width);
        bytes[size++] = (byte) first;
        put(value, width);
    }

    private void put(long value, int width) {
        BigEndian.set(bytes, size, value << (Long.SIZE - Byte.SIZE * width));
        size += width;
    }

    private void release() {
        if (bytes.length > kept.length) {
            bytes = kept;
        }
        size = 0;
        SPARES.give(this);
    }

    private void raw(byte[] source) {
        reserve(source.length);
        System.arraycopy(source, 0, bytes, size, source.length);
        size += source.length;
    }

    private void reserve(int more) {
        if (more > room - size) {
            grow(more);
        }
    }

    private void grow(int more) {
        if (more > maxBytes - size) {
            throw new ValueException(tooLarge(maxBytes));
        }
        room = Math.min(maxBytes, Math.max(size + more, 2 * room));
        bytes = Arrays.copyOf(bytes, room + SLACK);
    }
}

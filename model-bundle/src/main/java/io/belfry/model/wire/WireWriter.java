package io.belfry.model.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import io.belfry.model.json.JsonNumbers;
import io.belfry.model.json.Misfit;
import io.belfry.model.json.Spares;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one event, and stops as soon as it passes a limit. For one thread; one that failed is simply dropped. */
public final class WireWriter {
    private static final Spares<WireWriter> SPARES = new Spares<>();

    private final Sink sink = new Sink();
    private final JsonGenerator out;
    private int maxDepth;
    private int depth;
    private int deepest;

    /** An event's bytes, and how deep it is nested. */
    @SuppressWarnings("ArrayRecordComponent") // Shared on purpose, and never compared.
    public record Encoded(byte[] bytes, int depth) {
        /** The bytes, if the limits allow them. */
        public byte[] within(int maxBytes, int maxDepth) {
            if (bytes.length > maxBytes) {
                throw new Misfit(tooLarge(maxBytes));
            }
            if (depth > maxDepth) {
                throw new Misfit(tooDeep(maxDepth));
            }
            return bytes;
        }
    }

    private WireWriter() throws IOException {
        out = Smile.FACTORY.createGenerator(sink);
        out.flush();
        // A generator writes its header only once, but serves many events here.
        sink.drain();
    }

    public static String tooLarge(int maxBytes) {
        return "the event is larger than the limit of " + maxBytes + " bytes";
    }

    public static String tooDeep(int maxDepth) {
        return "the event is nested deeper than the limit of " + maxDepth;
    }

    public static WireWriter start(int maxBytes, int maxDepth) throws IOException {
        WireWriter spare = SPARES.take();
        WireWriter writer = spare == null ? new WireWriter() : spare;
        writer.sink.maxBytes = maxBytes;
        writer.maxDepth = maxDepth;
        writer.deepest = 0;
        return writer;
    }

    /** Writes what {@link Header} reads. */
    public void header(long idHigh, long idLow, long timeMillis, byte[] names) {
        sink.write(Header.VERSION);
        sink.writeLong(idHigh);
        sink.writeLong(idLow);
        sink.writeLong(timeMillis);
        sink.write(names, 0, names.length);
    }

    public void startBody() {
        sink.write(Smile.SIGNATURE, 0, Smile.SIGNATURE.length);
    }

    /** Returns what was written; the writer must not be used again. */
    public Encoded finish() throws IOException {
        out.flush();
        Encoded encoded = new Encoded(sink.drain(), deepest);
        SPARES.give(this);
        return encoded;
    }

    public void startObject() throws IOException {
        descend();
        out.writeStartObject();
    }

    public void endObject() throws IOException {
        depth--;
        out.writeEndObject();
    }

    public void startArray() throws IOException {
        descend();
        out.writeStartArray();
    }

    public void endArray() throws IOException {
        depth--;
        out.writeEndArray();
    }

    private void descend() {
        if (++depth > maxDepth) {
            throw new Misfit(tooDeep(maxDepth));
        }
        deepest = Math.max(deepest, depth);
    }

    public void name(FieldName name) throws IOException {
        out.writeFieldName(name.encoded);
    }

    public void name(String name) throws IOException {
        sink.require(name.length());
        out.writeFieldName(Escapes.text(name));
    }

    public void binary(byte[] bytes) throws IOException {
        out.writeBinary(bytes);
    }

    /** Writes any JSON value so that it is read back equal, to the class of each number. */
    public void json(@Nullable Object value) throws IOException {
        if (value instanceof String text) {
            sink.require(text.length());
            out.writeString(Escapes.text(text));
        } else if (value instanceof Integer number) {
            out.writeNumber(number.intValue());
        } else if (value == null) {
            out.writeNull();
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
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

    private void number(Number number) throws IOException {
        if (number instanceof Long && number.longValue() != number.intValue()) {
            out.writeNumber(number.longValue());
        } else if (number instanceof Double) {
            out.writeNumber(number.doubleValue());
        } else if (number instanceof Float) {
            out.writeNumber(number.floatValue());
        } else if (number instanceof BigDecimal value) {
            out.writeNumber(value);
        } else if (number instanceof BigInteger value) {
            out.writeNumber(value);
        } else {
            out.writeString(Escapes.smallInteger(number));
        }
    }

    private void object(Map<?, ?> members) throws IOException {
        startObject();
        for (Map.Entry<?, ?> member : members.entrySet()) {
            if (!(member.getKey() instanceof String name)) {
                throw new Misfit("the keys of a JSON object are strings");
            }
            try {
                name(name);
                json(member.getValue());
            } catch (Misfit e) {
                throw e.within(name);
            }
        }
        endObject();
    }

    private void array(List<?> items) throws IOException {
        startArray();
        int index = 0;
        for (Object item : items) {
            try {
                json(item);
            } catch (Misfit e) {
                throw e.within(index);
            }
            index++;
        }
        endArray();
    }

    private static final class Sink extends OutputStream {
        private static final int KEPT_BYTES = 8192;
        private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

        private final byte[] kept = new byte[KEPT_BYTES];
        private byte[] bytes = kept;
        private int size;
        private int maxBytes = KEPT_BYTES;

        void require(int more) {
            if (more > maxBytes - size) {
                throw new Misfit(tooLarge(maxBytes));
            }
        }

        private void reserve(int more) {
            require(more);
            if (size + more > bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.min(maxBytes, Math.max(size + more, 2 * bytes.length)));
            }
        }

        @Override
        public void write(int value) {
            reserve(1);
            bytes[size++] = (byte) value;
        }

        @Override
        public void write(byte[] source, int offset, int length) {
            reserve(length);
            System.arraycopy(source, offset, bytes, size, length);
            size += length;
        }

        void writeLong(long value) {
            reserve(Long.BYTES);
            LONGS.set(bytes, size, value);
            size += Long.BYTES;
        }

        byte[] drain() {
            byte[] written = Arrays.copyOf(bytes, size);
            bytes = kept;
            size = 0;
            return written;
        }
    }
}

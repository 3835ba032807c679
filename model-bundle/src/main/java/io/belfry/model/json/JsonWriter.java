package io.belfry.model.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a JSON value as one line that is safe for a terminal and for any Unicode encoding. */
public final class JsonWriter {
    private static final JsonFactory FACTORY =
            JsonFactory.builder().recyclerPool(new Buffers()).build();

    private JsonWriter() {}

    public static String write(@Nullable Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            write(out, value);
        } catch (IOException e) {
            throw new ValueException("it is nested too deeply, or contains itself", e);
        }
        return escapeUnprintable(text.toString());
    }

    /** Writes the same text piece by piece, so that a sink which blocks holds little of it. Leaves the sink open. */
    public static void stream(@Nullable Object value, Writer sink) throws IOException {
        // Not closed after a failure, since that would complete the brackets of a value that is cut short.
        JsonGenerator out = FACTORY.createGenerator(new Escaping(sink));
        write(out, value);
        out.close();
    }

    private static final class Escaping extends Writer {
        private final Writer sink;

        /** A high surrogate held back from the end of the last piece. JSON text never ends in one, so none is left over. */
        private String half = "";

        Escaping(Writer sink) {
            this.sink = sink;
        }

        @Override
        public void write(char[] chars, int offset, int length) throws IOException {
            String piece = half + new String(chars, offset, length);
            int end = piece.length();
            if (end > 0 && Character.isHighSurrogate(piece.charAt(end - 1))) {
                end--;
            }
            half = piece.substring(end);
            sink.write(escapeUnprintable(piece.substring(0, end)));
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }

    private static void write(JsonGenerator out, @Nullable Object value) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Number number) {
            out.writeNumber(JsonNumbers.text(JsonNumbers.checked(number)));
        } else if (value instanceof Map<?, ?> members) {
            out.writeStartObject();
            for (Map.Entry<?, ?> member : members.entrySet()) {
                if (!(member.getKey() instanceof String name)) {
                    throw new ValueException("the keys of a JSON object are strings");
                }
                out.writeFieldName(name);
                write(out, member.getValue());
            }
            out.writeEndObject();
        } else if (value instanceof Collection<?> items) {
            out.writeStartArray();
            for (Object item : items) {
                write(out, item);
            }
            out.writeEndArray();
        } else {
            throw JsonNumbers.notJson(value);
        }
    }

    /** Escapes controls, line separators and lone surrogates, which in compact JSON occur only inside strings. */
    static String escapeUnprintable(String text) {
        StringBuilder escaped = null;
        int copied = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c) || c == 0x2028 || c == 0x2029 || isLoneSurrogate(text, i)) {
                escaped = escaped == null ? new StringBuilder() : escaped;
                escaped.append(text, copied, i)
                        .append("\\u")
                        .append(HexFormat.of().toHexDigits(c));
                copied = i + 1;
            }
        }
        return escaped == null
                ? text
                : escaped.append(text, copied, text.length()).toString();
    }

    /** Whether this char is half of a pair whose other half is missing, which UTF-8 cannot hold. */
    public static boolean isLoneSurrogate(String text, int at) {
        char c = text.charAt(at);
        if (!Character.isSurrogate(c)) {
            return false;
        }
        return Character.isHighSurrogate(c)
                ? at + 1 == text.length() || !Character.isLowSurrogate(text.charAt(at + 1))
                : at == 0 || !Character.isHighSurrogate(text.charAt(at - 1));
    }
}

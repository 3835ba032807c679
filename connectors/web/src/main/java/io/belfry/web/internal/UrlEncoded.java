package io.belfry.web.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Reads names and values in percent-encoding: a form's body, or a URL's query. The JDK and the container would repair what is
 * malformed, and a message must come back byte for byte. Every fault is an {@link IllegalArgumentException}.
 */
public final class UrlEncoded {
    private UrlEncoded() {}

    /** Gives each name with its value, in order. It decodes in place, which spoils the array. */
    public static void forEach(byte[] form, BiConsumer<String, String> parameter) {
        for (int start = 0, end; start < form.length; start = end + 1) {
            end = find(form, '&', start, form.length);
            if (end > start) {
                int equals = find(form, '=', start, end);
                parameter.accept(decode(form, start, equals, ' '), decode(form, Math.min(equals + 1, end), end, ' '));
            }
        }
    }

    /** Decodes a step of a URL's path, in which a plus is itself. */
    public static String pathStep(String encoded) {
        byte[] bytes = encoded.getBytes(UTF_8);
        return decode(bytes, 0, bytes.length, '+');
    }

    /** Nothing if the bytes are not UTF-8. */
    public static Optional<String> strictUtf8(byte[] bytes, int from, int to) {
        String text = new String(bytes, from, to - from, UTF_8);
        // The fast constructor turns malformed bytes into U+FFFD, so the slow, strict decoder is needed only if that
        // appears.
        if (text.indexOf('\uFFFD') >= 0) {
            try {
                UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from));
            } catch (CharacterCodingException e) {
                return Optional.empty();
            }
        }
        return Optional.of(text);
    }

    private static int find(byte[] bytes, char wanted, int from, int to) {
        int at = from;
        while (at < to && bytes[at] != wanted) {
            at++;
        }
        return at;
    }

    private static String decode(byte[] bytes, int from, int to, char plus) {
        int end = from;
        for (int at = from; at < to; at++) {
            byte next = bytes[at];
            if (next == '%') {
                if (at + 2 >= to
                        || !HexFormat.isHexDigit(bytes[at + 1] & 0xFF)
                        || !HexFormat.isHexDigit(bytes[at + 2] & 0xFF)) {
                    throw malformed();
                }
                next = (byte) (HexFormat.fromHexDigit(bytes[at + 1]) * 16 + HexFormat.fromHexDigit(bytes[at + 2]));
                at += 2;
            } else if (next == '+') {
                next = (byte) plus;
            }
            bytes[end++] = next;
        }
        return strictUtf8(bytes, from, end).orElseThrow(UrlEncoded::malformed);
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("The parameters are not percent-encoded UTF-8. Write a % itself as %25.");
    }
}

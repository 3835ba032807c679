package io.belfry.http.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Reads text that must come back byte for byte, so none is repaired. */
public final class Utf8 {
    private Utf8() {}

    public static String decode(byte[] bytes, int from, int to, AwsError otherwise) {
        String text = new String(bytes, from, to - from, UTF_8);
        // The quick way replaces what is malformed, and only then is the slow one needed.
        if (text.indexOf('\uFFFD') >= 0) {
            try {
                UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from));
            } catch (CharacterCodingException e) {
                throw new AwsFault(otherwise, "The request holds text that is not UTF-8.");
            }
        }
        return text;
    }
}

package io.belfry.model.wire;

import io.belfry.model.json.JsonWriter;
import io.belfry.model.json.Misfit;
import java.nio.ByteBuffer;
import java.util.Base64;

/** Carries what Smile would refuse or alter, as a string that starts with U+0000 and a letter. */
final class Escapes {
    private static final char MARK = 0;

    private Escapes() {}

    static boolean isEscaped(String text) {
        return !text.isEmpty() && text.charAt(0) == MARK;
    }

    static String text(String text) {
        boolean plain = !isEscaped(text);
        for (int i = 0; plain && i < text.length(); i++) {
            plain = !Character.isSurrogate(text.charAt(i)) || !JsonWriter.isLoneSurrogate(text, i);
        }
        if (plain) {
            return text;
        }
        ByteBuffer units = ByteBuffer.allocate(2 * text.length());
        units.asCharBuffer().put(text);
        return MARK + "T" + Base64.getEncoder().encodeToString(units.array());
    }

    /** Smile reads every small integer back as an int, which would not equal the Long, Short or Byte that was sent. */
    static String smallInteger(Number number) {
        return MARK + (number instanceof Long ? "L" : number instanceof Short ? "S" : "B") + number;
    }

    static Object read(String escaped) {
        String body = escaped.substring(2);
        return switch (escaped.charAt(1)) {
            case 'T' ->
                ByteBuffer.wrap(Base64.getDecoder().decode(body)).asCharBuffer().toString();
            case 'L' -> Long.valueOf(body);
            case 'S' -> Short.valueOf(body);
            case 'B' -> Byte.valueOf(body);
            default -> throw new Misfit("its bytes are damaged (unknown escape)");
        };
    }
}

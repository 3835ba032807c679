package io.belfry.inputs.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Texts;
import io.belfry.model.internal.Json;
import io.belfry.model.internal.JsonBytes;
import java.math.BigDecimal;
import java.util.List;

/** JSON text. What is read can be written, as text and as stored bytes, and comes back the same. */
public final class JsonTarget implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return Texts.seeds(
                Json.write(EventTarget.JSON),
                Json.write(List.of(-0.0, 1e300, new BigDecimal("1E-400"), "\uD800 \0 \u2028")),
                Json.write(null));
    }

    @Override
    public boolean accepts(byte[] input) {
        Object value;
        try {
            value = Json.parse(new String(input, UTF_8));
        } catch (IllegalArgumentException e) {
            assertTrue(e.getMessage().matches("Not valid JSON at line \\d+, column \\d+: \\P{Cc}+"), e::getMessage);
            return false;
        }
        String text = Json.write(value);
        assertEquals(text, Json.write(Json.parse(text)));
        assertTrue(text.chars().noneMatch(Character::isISOControl));
        try {
            assertEquals(value, JsonBytes.decode(JsonBytes.encode(value, 1 << 20)));
        } catch (IllegalArgumentException e) {
            assertTrue(e.getMessage().contains("nested deeper"), e::getMessage);
        }
        return true;
    }
}

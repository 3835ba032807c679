package io.belfry.inputs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.http.wire.AwsError;
import io.belfry.http.wire.AwsFault;
import io.belfry.http.wire.Form;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Percent-encoded forms, which must read as the JDK reads them, and the numbered lists in them. */
public final class FormTarget implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return Texts.seeds(
                "Action=Publish&Message=" + URLEncoder.encode("blå & 🔔+", UTF_8) + "&a.2=x&a.10=y&b.1.Name=n&&empty");
    }

    @Override
    public boolean accepts(byte[] input) {
        Form form;
        try {
            form = Form.parse(input.clone());
            assertTrue(form.texts("a", "a").size() + form.list("b", "b").size()
                    <= form.values().size());
        } catch (AwsFault e) {
            assertTrue(Set.of(AwsError.MALFORMED_QUERY, AwsError.MISSING).contains(e.problem()));
            return false;
        }
        Map<String, String> expected = new TreeMap<>();
        for (String pair : new String(input, ISO_8859_1).split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (!pair.isEmpty()) {
                assertNull(expected.put(decode(sides[0]), sides.length == 1 ? "" : decode(sides[1])));
            }
        }
        assertEquals(expected, form.values());
        return true;
    }

    private static String decode(String text) {
        return new String(URLDecoder.decode(text, ISO_8859_1).getBytes(ISO_8859_1), UTF_8);
    }
}

package io.belfry.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.belfry.http.wire.Form;
import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Texts;
import io.belfry.web.internal.Query;
import java.net.URLEncoder;
import java.util.List;

/** The query of a request for events. It must read as the other routes, with a parser of their own, read it. */
public final class QueryTarget implements FuzzTarget {
    private static final List<String> NAMES = List.of("type", "group", "filter");

    @Override
    public List<byte[]> seeds() {
        return Texts.seeds("type=link.*&group&filter=" + URLEncoder.encode("{\"event_type\":\"å +\"}", UTF_8));
    }

    @Override
    public boolean accepts(byte[] input) {
        String text = new String(input, UTF_8);
        Query query;
        try {
            query = new Query(text, NAMES);
        } catch (IllegalArgumentException e) {
            return Texts.refused(e);
        }
        Form form = Form.ofQuery(text);
        NAMES.forEach(name -> assertEquals(form.text(name), query.text(name)));
        return true;
    }
}

package io.belfry.inputs.model;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.NotificationFilter;
import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Texts;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.FilterIndex;
import java.util.List;
import java.util.Map;

/** A pattern or a filter's JSON, and on the next line a text. The short cuts must answer as the engine does. */
public final class FilterTarget implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        var filter = NotificationFilter.builder()
                .eventType("t$")
                .publisherId("node")
                .context("a", "")
                .metadata("/b/0", "x")
                .payload("text", "^open")
                .build();
        return Texts.seeds(
                CompiledFilter.toJson(filter) + "\nopenflow",
                "openflow:\\.7$\nopenflow:.7\n",
                "^ab?c{1,3}(?:d|e)*.*\nacd",
                "(?i)[^\\W\\d_[:punct:]a-f]+\\b\\p{Greek}\\x41\\Q+\\E(?#note)(?P<n>\\s)\\Z\nxyz αa+ ");
    }

    @Override
    public boolean accepts(byte[] input) {
        List<String> lines = Texts.lines(input, 2);
        String pattern = lines.get(0);
        NotificationFilter filter;
        CompiledFilter compiled;
        try {
            filter = pattern.startsWith("{\"") ? CompiledFilter.parse(pattern) : on(pattern);
            compiled = CompiledFilter.compile(filter);
        } catch (IllegalArgumentException e) {
            return Texts.refused(e);
        }
        assertEquals(filter, CompiledFilter.parse(CompiledFilter.toJson(filter)));
        var notification = JsonNotification.of("t", Map.of("text", lines.get(1)));
        BrokerEvent event = BrokerEvent.of(notification, MessageProperties.defaults(), "node-1", 1, 2, 3);
        boolean matches = compiled.matches(event);
        assertEquals(matches, compiled.mismatch(event).isEmpty());
        assertTrue(!matches || new FilterIndex(List.of(compiled)).candidates(event).length == 1, "the index has it");
        // An empty comment changes no meaning, and keeps a pattern from being taken for plain text.
        if (filter.equals(on(pattern)) && pattern.length() < 200 && !pattern.contains("{")) {
            assertEquals(matches, CompiledFilter.compile(on("(?#)" + pattern)).matches(event));
        }
        return true;
    }

    /** Each class of a pattern is worked out over all of Unicode's ranges. */
    @Override
    public long allowance(int bytes) {
        return (16 << 20) + 200_000L * bytes;
    }

    private static NotificationFilter on(String pattern) {
        return NotificationFilter.builder().payload("text", pattern).build();
    }
}

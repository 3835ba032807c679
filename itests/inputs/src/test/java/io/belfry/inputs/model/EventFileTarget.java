package io.belfry.inputs.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.inputs.FuzzTarget;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.EventFile;
import io.belfry.model.internal.EventLimits;
import io.belfry.model.internal.EventLine;
import io.belfry.model.internal.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Files of events, and bodies of the same. An event that is read can be written as a line, and read back. */
public final class EventFileTarget implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        String line = lineOf(JsonNotification.of("link.down", EventTarget.JSON), MessageProperties.defaults());
        String restconf = Json.write(Map.of(
                "ietf-restconf:notification",
                Map.of("eventTime", "2030-01-31T08:00:00Z", "net:up", Map.of("port", 1))));
        String oslo = Json.write(Map.of(
                "oslo.version",
                "2.0",
                "oslo.message",
                Json.write(Map.of(
                        "event_type",
                        "a",
                        "priority",
                        "WARN",
                        "_context_user",
                        "u",
                        "timestamp",
                        "now",
                        "payload",
                        Map.of()))));
        return List.of(
                (line + "\r\n" + restconf + "\n" + oslo).getBytes(UTF_8),
                ("[" + oslo + "," + restconf + "]").getBytes(Charset.forName("UTF-16")),
                restconf.getBytes(Charset.forName("UTF-32LE")));
    }

    @Override
    public boolean accepts(byte[] input) throws IOException {
        List<EventFile.Entry> entries = new ArrayList<>();
        try (EventFile file = open(input)) {
            for (EventFile.Entry entry; (entry = file.next()) != null; ) {
                assertTrue(file.memory() <= EventFile.memoryAtMost(input.length));
                entries.add(entry);
            }
        } catch (IOException e) {
            assertTrue(e.getMessage().matches("input line \\d+: \\P{Cc}+"), e::getMessage);
            return false;
        }
        for (EventFile.Entry entry : entries) {
            String line = lineOf(entry.notification(), entry.properties(Optional.empty(), Guarantee.AT_MOST_ONCE));
            try (EventFile file = open(line.getBytes(UTF_8))) {
                EventFile.Entry again = file.next();
                assertEquals(
                        line, lineOf(again.notification(), again.properties(Optional.empty(), Guarantee.AT_MOST_ONCE)));
            }
        }
        return true;
    }

    @Override
    public long allowance(int bytes) {
        return (1 << 20) + 4096L * bytes;
    }

    private static EventFile open(byte[] bytes) throws IOException {
        return EventFile.read("input", new ByteArrayInputStream(bytes), EventLimits.DEFAULT, Optional.empty());
    }

    private static String lineOf(JsonNotification notification, MessageProperties properties) {
        return EventLine.of(
                BrokerEvent.of(notification, properties, "node-1", 1, 2, 3).viewWith(notification));
    }
}

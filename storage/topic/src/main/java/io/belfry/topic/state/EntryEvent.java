package io.belfry.topic.state;

import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.queue.Message;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.EventLine;
import io.belfry.model.internal.Json;
import io.belfry.topic.segment.StoredEntry;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry as filters see it, read when the first of them asks. Every replica must read the same, so this is part of the format. */
final class EntryEvent {
    /** The type of an entry that is no event's line. */
    private static final String MESSAGE = "io.belfry.message";

    /** What a body may take once it is parsed. It is fixed, since replicas' heaps can differ. */
    private static final int PARSED_BYTES = 8 << 20;

    private final StoredEntry entry;
    private boolean read;

    /** Null if its body takes too much. Too many entries are a smaller harm than lost ones, so it then passes. */
    private @Nullable BrokerEvent event;

    EntryEvent(StoredEntry entry) {
        this.entry = entry;
    }

    /** Throws if the entry is damaged, since this replica could then only guess what the others do. */
    boolean passes(CompiledFilter filter) throws IOException {
        if (!read) {
            read = true;
            if (!entry.isIntact()) {
                throw new IOException("an entry that a consumer's filter must read is damaged");
            }
            event = eventOf(entry.message());
        }
        return event == null || filter.matches(event);
    }

    private static @Nullable BrokerEvent eventOf(Message message) {
        Map<String, String> metadata = new HashMap<>();
        message.attributes().forEach((name, attribute) -> attribute.text().ifPresent(text -> metadata.put(name, text)));
        JsonNotification content;
        try {
            Object json = Json.parse(message.body(), PARSED_BYTES);
            BrokerEvent line = EventLine.read(json);
            if (line != null) {
                return line;
            }
            content = JsonNotification.of(MESSAGE, EventLine.membersOf(json));
        } catch (IllegalArgumentException notJson) {
            content = JsonNotification.of(MESSAGE, Map.of());
        } catch (IllegalStateException tooDense) {
            return null;
        }
        return BrokerEvent.of(
                content, MessageProperties.builder().metadata(metadata).build(), "", 0, 0, 0);
    }
}

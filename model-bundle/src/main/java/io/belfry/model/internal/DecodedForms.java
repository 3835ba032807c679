package io.belfry.model.internal;

import io.belfry.api.JsonNotification;
import io.belfry.model.json.ValueException;
import io.belfry.model.wire.EventHeader;
import io.belfry.model.wire.WireReader;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The forms of an event that are made on first use. The large ones are made under a lock: the memory budget counts one of
 * each, however many listeners read. Safe for any thread.
 */
final class DecodedForms {
    private static final String MESSAGE_ID = "message_id";
    private static final String TIMESTAMP = "timestamp";
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final BrokerEvent event;
    private volatile @Nullable EventHeader header;
    private volatile @Nullable EventOrigin origin;
    private volatile @Nullable Map<String, @Nullable Object> metadata;
    private volatile @Nullable Map<String, @Nullable Object> payload;
    private @Nullable JsonNotification schemaless;
    private @Nullable Map<Class<?>, Object> records;

    DecodedForms(BrokerEvent event) {
        this.event = event;
    }

    /** Whether {@link #metadata} may add a member of this name. */
    static boolean isStamp(String name) {
        return name.equals(MESSAGE_ID) || name.equals(TIMESTAMP);
    }

    EventHeader header(byte[] bytes) {
        EventHeader known = header;
        if (known == null) {
            try {
                known = EventHeader.read(bytes);
            } catch (ValueException e) {
                throw EventFormatException.cannot("read", "an event", e);
            }
            header = known;
        }
        return known;
    }

    EventOrigin origin() {
        EventOrigin known = origin;
        return known == null ? readOrigin() : known;
    }

    Map<String, @Nullable Object> metadata() {
        Map<String, @Nullable Object> known = metadata;
        if (known == null) {
            Map<String, @Nullable Object> stamped = new LinkedHashMap<>(event.givenMetadata());
            if (!stamped.containsKey(MESSAGE_ID)) {
                stamped.put(MESSAGE_ID, event.id());
            }
            if (!stamped.containsKey(TIMESTAMP)) {
                stamped.put(TIMESTAMP, TIME.format(Instant.ofEpochMilli(event.timeMillis())));
            }
            known = Collections.unmodifiableMap(stamped);
            metadata = known;
        }
        return known;
    }

    Map<String, @Nullable Object> payload() {
        Map<String, @Nullable Object> known = payload;
        return known == null ? readPayload() : known;
    }

    synchronized JsonNotification schemaless() {
        if (schemaless == null) {
            try {
                schemaless = JsonNotification.of(event.eventType(), event.payload());
            } catch (IllegalArgumentException e) {
                throw EventFormatException.cannot(
                        "read", event.eventType(), new ValueException(String.valueOf(e.getMessage()), e));
            }
            payload = schemaless.payload();
        }
        return schemaless;
    }

    /** The payload as a record, which all listeners of that class share, as they would on the publisher's member. */
    Object record(Class<?> type, WireReader.Reading<Object> reading) {
        return records().computeIfAbsent(type, unused -> event.readPayload(reading));
    }

    private synchronized Map<Class<?>, Object> records() {
        if (records == null) {
            records = new ConcurrentHashMap<>();
        }
        return records;
    }

    private synchronized EventOrigin readOrigin() {
        if (origin == null) {
            origin = event.readPayload(EventOrigin::read);
        }
        return origin;
    }

    private synchronized Map<String, @Nullable Object> readPayload() {
        if (payload == null) {
            payload = event.readPayload(WireReader::object);
        }
        return payload;
    }
}

package io.belfry.model.internal;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Event;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.Priority;
import io.belfry.model.json.Misfit;
import io.belfry.model.json.Pointer;
import io.belfry.model.mapping.Payloads;
import io.belfry.model.mapping.SizeWalk;
import io.belfry.model.wire.Header;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One event: an object on its own node, and bytes from another. Thread-safe; each other form is made on first use.
 * What a received event's bytes hold is read late, so its accessors can throw {@link EventFormatException}.
 */
public final class BrokerEvent {
    private static final AtomicReferenceFieldUpdater<BrokerEvent, @Nullable Forms> FORMS =
            AtomicReferenceFieldUpdater.newUpdater(BrokerEvent.class, Forms.class, "forms");

    private static final int OVERHEAD = 128;

    private static final String MESSAGE_ID = "message_id";
    private static final String TIMESTAMP = "timestamp";
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    /** By priority and guarantee: all that is known of a received event's properties without reading it. */
    private static final MessageProperties[][] ENVELOPES = Arrays.stream(Priority.values())
            .map(priority -> Arrays.stream(Guarantee.values())
                    .map(guarantee -> MessageProperties.builder()
                            .priority(priority)
                            .guarantee(guarantee)
                            .build())
                    .toArray(MessageProperties[]::new))
            .toArray(MessageProperties[][]::new);

    /** The notification, or the bytes that were received. */
    private final Object source;

    private final MessageProperties properties;
    private final String defaultPublisherId;
    private final long idHigh;
    private final long idLow;
    private final long timeMillis;

    // Threads that race at worst find it twice.
    private int sizeEstimate;
    private volatile @Nullable Forms forms;
    /** The bytes, or why there are none. Guarded by this. */
    private @Nullable Object encoding;

    /** The large ones are made under its lock: the memory budget counts one of each, however many listeners read. */
    private static final class Forms {
        volatile @Nullable Header header;
        volatile @Nullable Origin origin;
        volatile @Nullable Map<String, @Nullable Object> metadata;
        volatile @Nullable Map<String, @Nullable Object> payload;

        @Nullable
        JsonNotification schemaless;

        @Nullable
        Map<Class<?>, Object> records;
    }

    /** What follows the payload in an event's body. */
    private record Origin(
            String publisherId, Map<String, @Nullable Object> context, Map<String, @Nullable Object> metadata) {
        static Origin read(WireReader in) {
            in.skip();
            in.next();
            if (!(in.json() instanceof String publisherId)) {
                throw new Misfit("its bytes are damaged (the publisher's id is not a string)");
            }
            in.next();
            Map<String, @Nullable Object> context = in.isNull() ? Collections.emptyMap() : in.object();
            in.next();
            return new Origin(publisherId, context, in.isNull() ? Collections.emptyMap() : in.object());
        }

        void write(WireWriter out) {
            out.json(publisherId);
            write(out, "context", context);
            write(out, "metadata", metadata);
        }

        private static void write(WireWriter out, String name, Map<String, @Nullable Object> members) {
            try {
                out.json(members.isEmpty() ? null : members);
            } catch (Misfit e) {
                throw new Misfit("in the " + name + ", " + e.describe(), e.getCause());
            }
        }
    }

    private record Refusal(EventLimits limits, Misfit cause) {}

    private BrokerEvent(
            Object source,
            MessageProperties properties,
            String defaultPublisherId,
            long idHigh,
            long idLow,
            long timeMillis) {
        this.source = source;
        this.properties = properties;
        this.defaultPublisherId = defaultPublisherId;
        this.idHigh = idHigh;
        this.idLow = idLow;
        this.timeMillis = timeMillis;
    }

    /**
     * An event published here. Any notification will do; one that is not a record fails when its payload is needed.
     *
     * @param properties already immutable, as from {@link MessageProperties#copyOf}
     */
    public static BrokerEvent of(
            Notification n,
            MessageProperties properties,
            String defaultPublisherId,
            long idHigh,
            long idLow,
            long timeMillis) {
        return new BrokerEvent(
                requireNonNull(n, "notification"), properties, defaultPublisherId, idHigh, idLow, timeMillis);
    }

    /** An event from another member. It takes the array over, and does not look into it yet. */
    @SuppressWarnings("EnumOrdinal") // The table is built from the same values.
    public static BrokerEvent received(byte[] bytes, Priority priority, Guarantee guarantee, int sizeEstimate) {
        BrokerEvent event = new BrokerEvent(bytes, ENVELOPES[priority.ordinal()][guarantee.ordinal()], "", 0, 0, 0);
        event.sizeEstimate = sizeEstimate;
        return event;
    }

    /** The type with its supertypes; of a received event, just its name. */
    public EventKind kind() {
        if (source instanceof byte[] bytes) {
            return EventKind.named(header(bytes).type());
        }
        return source instanceof JsonNotification json
                ? EventKind.named(json.eventType())
                : EventKind.of(((Notification) source).getClass());
    }

    /** About what it takes of the heap, with context and metadata, found without encoding; of a received event, what its sender said. */
    public int sizeEstimate() {
        int size = sizeEstimate;
        if (size == 0 && !(source instanceof byte[])) {
            long sum = OVERHEAD
                    + Payloads.sizeOf((Notification) source)
                    + publisherId().length()
                    + SizeWalk.ofJson(properties.context())
                    + SizeWalk.ofJson(properties.metadata());
            size = (int) Math.min(sum, SizeWalk.MAX_BYTES);
            sizeEstimate = size;
        }
        return size;
    }

    /** The length of the bytes that it came as, or 0 if it was published here. */
    public int receivedBytes() {
        return source instanceof byte[] bytes ? bytes.length : 0;
    }

    /**
     * The event's bytes, made once and shared: do not change them. A received event returns what it came as.
     *
     * @throws EventFormatException if it passes a limit or holds something that has no JSON form
     */
    public byte[] encode(EventLimits limits) {
        if (source instanceof byte[] bytes) {
            return bytes;
        }
        try {
            return encodeOnce(limits).within(limits.maxBytes(), limits.maxDepth());
        } catch (Misfit e) {
            throw EventFormatException.cannot("encode", eventType(), e);
        }
    }

    /** Like {@link #encode}, for the only one who needs the bytes. They are lent with their length, and not kept. */
    public void lend(EventLimits limits, ObjIntConsumer<byte[]> borrower) {
        if (source instanceof byte[] bytes) {
            borrower.accept(bytes, bytes.length);
            return;
        }
        try {
            write(limits).finish(borrower);
        } catch (RuntimeException e) {
            throw EventFormatException.cannot("encode", eventType(), Misfit.of(e));
        }
    }

    private WireWriter write(EventLimits limits) {
        WireWriter out = WireWriter.start(limits.maxBytes(), limits.maxDepth());
        out.header(idHigh, idLow, timeMillis, kind().wireNames());
        Payloads.write(out, (Notification) source);
        new Origin(publisherId(), properties.context(), properties.metadata()).write(out);
        return out;
    }

    private synchronized WireWriter.Encoded encodeOnce(EventLimits limits) {
        if (encoding instanceof WireWriter.Encoded encoded) {
            return encoded;
        }
        if (encoding instanceof Refusal refusal && refusal.limits().equals(limits)) {
            throw refusal.cause();
        }
        try {
            WireWriter.Encoded encoded = write(limits).finish();
            encoding = encoded;
            return encoded;
        } catch (RuntimeException e) {
            Misfit cause = Misfit.of(e);
            encoding = new Refusal(limits, cause);
            throw cause;
        }
    }

    /** A UUID. */
    public String id() {
        if (source instanceof byte[] bytes) {
            Header header = header(bytes);
            return new UUID(header.idHigh(), header.idLow()).toString();
        }
        return new UUID(idHigh, idLow).toString();
    }

    public String eventType() {
        if (source instanceof byte[] bytes) {
            return header(bytes).type();
        }
        return source instanceof JsonNotification json ? json.eventType() : kind().name();
    }

    public String publisherId() {
        return source instanceof byte[]
                ? origin().publisherId()
                : properties.publisherId().orElse(defaultPublisherId);
    }

    public Priority priority() {
        return properties.priority();
    }

    public Guarantee guarantee() {
        return properties.guarantee();
    }

    public Map<String, @Nullable Object> context() {
        return source instanceof byte[] ? origin().context() : properties.context();
    }

    /** The publisher's metadata, with {@code message_id} and {@code timestamp} where it has no such member. */
    public Map<String, @Nullable Object> metadata() {
        Map<String, @Nullable Object> metadata = forms().metadata;
        if (metadata == null) {
            Map<String, @Nullable Object> stamped = new LinkedHashMap<>(givenMetadata());
            if (!stamped.containsKey(MESSAGE_ID)) {
                stamped.put(MESSAGE_ID, id());
            }
            if (!stamped.containsKey(TIMESTAMP)) {
                long millis = source instanceof byte[] bytes ? header(bytes).timeMillis() : timeMillis;
                stamped.put(TIMESTAMP, TIME.format(Instant.ofEpochMilli(millis)));
            }
            metadata = Collections.unmodifiableMap(stamped);
            forms().metadata = metadata;
        }
        return metadata;
    }

    /** The notification's content as JSON values, equal on every member. */
    public Map<String, @Nullable Object> payload() {
        if (source instanceof JsonNotification json) {
            return json.payload();
        }
        Forms known = forms();
        Map<String, @Nullable Object> payload = known.payload;
        if (payload == null) {
            synchronized (known) {
                payload = known.payload;
                if (payload == null) {
                    payload = readPayload(WireReader::object);
                    known.payload = payload;
                }
            }
        }
        return payload;
    }

    /** This event as a listener sees it. */
    public <T extends Notification> Event<T> viewWith(T notification) {
        return new EventView<>(this, notification);
    }

    /** The notification, or the bytes that were received. */
    Object source() {
        return source;
    }

    /** The name of the publisher's class; empty for a schemaless event. */
    String className() {
        if (source instanceof byte[] bytes) {
            return header(bytes).className();
        }
        return source instanceof JsonNotification ? "" : source.getClass().getName();
    }

    JsonNotification schemaless() {
        Forms known = forms();
        synchronized (known) {
            JsonNotification json = known.schemaless;
            if (json == null) {
                try {
                    json = JsonNotification.of(eventType(), payload());
                } catch (IllegalArgumentException e) {
                    throw EventFormatException.cannot(
                            "read", eventType(), new Misfit(String.valueOf(e.getMessage()), e));
                }
                known.schemaless = json;
                known.payload = json.payload();
            }
            return json;
        }
    }

    /** The payload as a record, which all listeners of that class share, as they would on the publisher's member. */
    Object sharedRecord(Class<?> record, WireReader.Reading<Object> reading) {
        Forms known = forms();
        Map<Class<?>, Object> records;
        synchronized (known) {
            if (known.records == null) {
                known.records = new ConcurrentHashMap<>();
            }
            records = known.records;
        }
        return records.computeIfAbsent(record, unused -> readPayload(reading));
    }

    <T> T readPayload(WireReader.Reading<T> reading) {
        try {
            return source instanceof byte[] bytes
                    ? WireReader.read(bytes, header(bytes).bodyOffset(), reading)
                    : WireReader.read(Payloads.encode((Notification) source), 0, reading);
        } catch (Misfit e) {
            throw EventFormatException.cannot("read", eventType(), e);
        }
    }

    /** As {@link Payloads#find}. */
    @Nullable
    Object findInPayload(Pointer pointer) {
        return source instanceof byte[] ? pointer.find(payload(), 0) : Payloads.find((Notification) source, pointer);
    }

    /** Stamps the metadata only if the pointer leads to a stamp. */
    @Nullable
    Object findInMetadata(Pointer pointer) {
        String name = pointer.name(0);
        return pointer.find(name.equals(MESSAGE_ID) || name.equals(TIMESTAMP) ? metadata() : givenMetadata(), 0);
    }

    private Map<String, @Nullable Object> givenMetadata() {
        return source instanceof byte[] ? origin().metadata() : properties.metadata();
    }

    private Header header(byte[] bytes) {
        Header header = forms().header;
        if (header == null) {
            try {
                header = Header.read(bytes);
            } catch (Misfit e) {
                throw EventFormatException.cannot("read", "an event", e);
            }
            forms().header = header;
        }
        return header;
    }

    private Origin origin() {
        Forms known = forms();
        Origin origin = known.origin;
        if (origin == null) {
            synchronized (known) {
                origin = known.origin;
                if (origin == null) {
                    origin = readPayload(Origin::read);
                    known.origin = origin;
                }
            }
        }
        return origin;
    }

    private Forms forms() {
        Forms known = forms;
        if (known == null) {
            FORMS.compareAndSet(this, null, new Forms());
            known = requireNonNull(forms);
        }
        return known;
    }

    @Override
    public String toString() {
        return source instanceof byte[] bytes ? "an event of " + bytes.length + " bytes" : eventType() + " " + id();
    }
}

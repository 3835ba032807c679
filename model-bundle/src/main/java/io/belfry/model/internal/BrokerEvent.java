package io.belfry.model.internal;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Event;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.Priority;
import io.belfry.model.json.Pointer;
import io.belfry.model.json.ValueException;
import io.belfry.model.mapping.Payloads;
import io.belfry.model.mapping.SizeWalk;
import io.belfry.model.wire.EventHeader;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One event: an object on its own node, and bytes from another. Thread-safe; each other form is made on first use.
 * What a received event's bytes hold is read late, so its accessors can throw {@link EventFormatException}.
 */
public final class BrokerEvent {
    private static final AtomicReferenceFieldUpdater<BrokerEvent, @Nullable DecodedForms> FORMS =
            AtomicReferenceFieldUpdater.newUpdater(BrokerEvent.class, DecodedForms.class, "forms");

    private static final int OVERHEAD = 128;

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

    /**
     * The source again, if it is a notification. A class remembers only the last interface that it was cast to (JDK-8180450), so
     * casts to this one would have every core fight over that with the listeners' casts to theirs.
     */
    private final @Nullable Notification notification;

    private final MessageProperties properties;
    private final String defaultPublisherId;
    private final long idHigh;
    private final long idLow;
    private final long timeMillis;

    // Computed on first use, without a lock: at worst, racing threads compute it twice.
    private int sizeEstimate;
    private volatile @Nullable DecodedForms forms;
    /** The bytes, or why there are none. Guarded by this. */
    private @Nullable Object encoding;

    private record Refusal(EventLimits limits, ValueException cause) {}

    private BrokerEvent(
            Object source,
            @Nullable Notification notification,
            MessageProperties properties,
            String defaultPublisherId,
            long idHigh,
            long idLow,
            long timeMillis) {
        this.source = source;
        this.notification = notification;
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
                requireNonNull(n, "notification"), n, properties, defaultPublisherId, idHigh, idLow, timeMillis);
    }

    /** An event from another member. It takes the array over, and does not look into it yet. */
    @SuppressWarnings("EnumOrdinal") // The table is built from the same values.
    public static BrokerEvent received(byte[] bytes, Priority priority, Guarantee guarantee, int sizeEstimate) {
        BrokerEvent event =
                new BrokerEvent(bytes, null, ENVELOPES[priority.ordinal()][guarantee.ordinal()], "", 0, 0, 0);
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
                : EventKind.of(local().getClass());
    }

    /** The approximate heap size with context and metadata, found without encoding. A received event has its sender's estimate. */
    public int sizeEstimate() {
        int size = sizeEstimate;
        if (size == 0 && !(source instanceof byte[])) {
            long sum = OVERHEAD
                    + Payloads.sizeOf(local())
                    + publisherId().length()
                    + SizeWalk.ofJson(properties.context())
                    + SizeWalk.ofJson(properties.metadata());
            size = (int) Math.min(sum, SizeWalk.MAX_BYTES);
            sizeEstimate = size;
        }
        return size;
    }

    /** What an event's encoding of this length takes of the heap. */
    public static int sizeOfEncoding(int length) {
        return (int) SizeWalk.ofArray(length);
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
        } catch (ValueException e) {
            throw EventFormatException.cannot("encode", eventType(), e);
        }
    }

    /** Like {@link #encode}, but passes a buffer and its length to one consumer, for that call only. Nothing is cached. */
    public void lend(EventLimits limits, ObjIntConsumer<byte[]> borrower) {
        if (source instanceof byte[] bytes) {
            borrower.accept(bytes, bytes.length);
            return;
        }
        try {
            write(limits).finish(borrower);
        } catch (RuntimeException e) {
            throw EventFormatException.cannot("encode", eventType(), ValueException.of(e));
        }
    }

    /** The same event, as if it had come from a record of this class on another member. */
    public BrokerEvent asOfClass(String className) {
        byte[] bytes = write(EventLimits.MAX, EventHeader.names(eventType(), className))
                .finish()
                .bytes();
        return received(bytes, priority(), guarantee(), sizeEstimate());
    }

    private WireWriter write(EventLimits limits) {
        return write(limits, kind().wireNames());
    }

    private WireWriter write(EventLimits limits, byte[] names) {
        WireWriter out = WireWriter.start(limits.maxBytes(), limits.maxDepth());
        out.header(idHigh, idLow, timeMillis, names);
        Payloads.write(out, local());
        new EventOrigin(publisherId(), properties.context(), properties.metadata()).write(out);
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
            ValueException cause = ValueException.of(e);
            encoding = new Refusal(limits, cause);
            throw cause;
        }
    }

    /** A UUID. */
    public String id() {
        if (source instanceof byte[] bytes) {
            EventHeader header = header(bytes);
            return new UUID(header.idHigh(), header.idLow()).toString();
        }
        return new UUID(idHigh, idLow).toString();
    }

    /** Its place in the order of its member's publishing. */
    public long sequence() {
        return source instanceof byte[] bytes ? header(bytes).idLow() : idLow;
    }

    /** The run of the member that published it. */
    public long incarnation() {
        return source instanceof byte[] bytes ? header(bytes).idHigh() : idHigh;
    }

    public String eventType() {
        if (source instanceof byte[] bytes) {
            return header(bytes).type();
        }
        return source instanceof JsonNotification json ? json.eventType() : kind().name();
    }

    public String publisherId() {
        return source instanceof byte[]
                ? forms().origin().publisherId()
                : properties.publisherId().orElse(defaultPublisherId);
    }

    public Priority priority() {
        return properties.priority();
    }

    public Guarantee guarantee() {
        return properties.guarantee();
    }

    public Map<String, @Nullable Object> context() {
        return source instanceof byte[] ? forms().origin().context() : properties.context();
    }

    /** The publisher's metadata, with {@code message_id} and {@code timestamp} where it has no such member. */
    public Map<String, @Nullable Object> metadata() {
        return forms().metadata();
    }

    /** The notification's content as JSON values, equal on every member. */
    public Map<String, @Nullable Object> payload() {
        return source instanceof JsonNotification json ? json.payload() : forms().payload();
    }

    /** This event as a listener sees it. */
    public <T extends Notification> Event<T> viewWith(T notification) {
        return new EventView<>(this, notification);
    }

    /** The notification, or the bytes that were received. */
    Object source() {
        return source;
    }

    /** Null for a received event. */
    @Nullable
    Notification notification() {
        return notification;
    }

    @SuppressWarnings("NullAway") // Only for an event that was published here. Objects.requireNonNull would cast it.
    private Notification local() {
        return notification;
    }

    /** The name of the publisher's class; empty for a schemaless event. */
    String className() {
        if (source instanceof byte[] bytes) {
            return header(bytes).className();
        }
        return source instanceof JsonNotification ? "" : source.getClass().getName();
    }

    /** When it was published, by its member's clock. */
    public long timeMillis() {
        return source instanceof byte[] bytes ? header(bytes).timeMillis() : timeMillis;
    }

    <T> T readPayload(WireReader.Reading<T> reading) {
        try {
            return source instanceof byte[] bytes
                    ? WireReader.read(bytes, header(bytes).bodyOffset(), reading)
                    : WireReader.read(Payloads.encode(local()), 0, reading);
        } catch (ValueException e) {
            throw EventFormatException.cannot("read", eventType(), e);
        }
    }

    /** As {@link Payloads#find}. */
    @Nullable
    Object findInPayload(Pointer pointer) {
        return source instanceof byte[] ? pointer.find(payload(), 0) : Payloads.find(local(), pointer);
    }

    /** Looks up a metadata value. The default {@code message_id} and {@code timestamp} are made only if the pointer names one. */
    @Nullable
    Object findInMetadata(Pointer pointer) {
        return pointer.find(DecodedForms.isStamp(pointer.name(0)) ? metadata() : givenMetadata(), 0);
    }

    Map<String, @Nullable Object> givenMetadata() {
        return source instanceof byte[] ? forms().origin().metadata() : properties.metadata();
    }

    private EventHeader header(byte[] bytes) {
        return forms().header(bytes);
    }

    DecodedForms forms() {
        DecodedForms known = forms;
        if (known == null) {
            FORMS.compareAndSet(this, null, new DecodedForms(this));
            known = requireNonNull(forms);
        }
        return known;
    }

    @Override
    public String toString() {
        return source instanceof byte[] bytes ? "an event of " + bytes.length + " bytes" : eventType() + " " + id();
    }
}

package io.belfry.model.internal;

import io.belfry.api.JsonNotification;
import io.belfry.api.Notification;
import io.belfry.model.json.ValueException;
import io.belfry.model.mapping.Codecs;
import io.belfry.model.mapping.Payloads;
import io.belfry.model.wire.EventHeader;
import io.belfry.model.wire.WireReader;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns events into what one subscription's listener takes. Thread-safe. */
public final class EventReader<T extends Notification> {
    private static final int MAX_REMEMBERED = 256;
    private static final int RECENT = 8;

    /** From this size, a copy for each listener would take more memory than sharing one takes time. */
    private static final int SHARED_FROM_BYTES = 4096;

    private final Class<T> type;
    private final ClassLoader loader;
    private final boolean takesJson;
    private final List<String> typeNames;
    /** The records that are known without loading anything: the type itself, or its sealed descendants. */
    private final Map<String, Target> family = new HashMap<>();

    private final Map<Names, Optional<Target>> loaded = new ConcurrentHashMap<>();
    /** The types that came last, whose events are recognised without parsing their header. Threads that race lose no more than that. */
    private final @Nullable Target[] recent = new Target[RECENT];

    private record Names(String type, String className) {}

    private static final class Target {
        final Class<?> record;
        final EventKind kind;
        final WireReader.Reading<Object> reading;

        Target(Class<?> record) {
            this.record = record;
            kind = EventKind.of(record.asSubclass(Notification.class));
            reading = Payloads.readerOf(record);
        }
    }

    private EventReader(Class<T> type, ClassLoader loader) {
        this.type = type;
        this.loader = loader;
        takesJson = type.isAssignableFrom(JsonNotification.class);
        Set<String> names = new LinkedHashSet<>();
        for (Class<?> member : Codecs.sealedFamily(type)) {
            String name = EventKind.of(member.asSubclass(Notification.class)).name();
            names.add(name);
            if (member.isRecord() && family.put(name, new Target(member)) != null) {
                throw new IllegalArgumentException("Two records of " + type.getName() + " have the type name " + name
                        + ". Give each its own @EventType.");
            }
        }
        typeNames = takesJson ? List.of("*") : List.copyOf(names);
    }

    /**
     * A reader for a listener of this type, which loads classes through the subscriber's loader alone.
     *
     * @throws IllegalArgumentException if a type name is not valid, or two records of a sealed type share one
     */
    public static <T extends Notification> EventReader<T> of(Class<T> type, ClassLoader subscribersLoader) {
        return new EventReader<>(type, subscribersLoader);
    }

    /** What the subscription matches: the type's name, then those of its sealed descendants; or {@code *} alone. */
    public List<String> typeNames() {
        return typeNames;
    }

    /**
     * The event as the listener's type; a local object that already is one is returned as it is.
     *
     * @throws EventFormatException if there is no class for it, a field does not fit, or its bytes are damaged
     */
    @SuppressWarnings("unchecked") // It has just been tested.
    public T read(BrokerEvent event) {
        Notification local = event.notification();
        return local != null && type.isInstance(local) ? (T) local : type.cast(convert(event));
    }

    private Object convert(BrokerEvent event) {
        if (type.equals(JsonNotification.class)) {
            return event.forms().schemaless();
        }
        boolean large = event.sizeEstimate() >= SHARED_FROM_BYTES;
        if (!large && event.source() instanceof byte[] bytes) {
            for (Target known : recent) {
                int body = known == null ? -1 : EventHeader.bodyAfter(known.kind.wireNames(), bytes);
                if (known != null && body >= 0) {
                    try {
                        return WireReader.read(bytes, body, known.reading);
                    } catch (ValueException e) {
                        throw EventFormatException.cannot("read", known.kind.name(), e);
                    }
                }
            }
        }
        Target target = targetOf(event);
        if (target == null) {
            if (takesJson) {
                return event.forms().schemaless();
            }
            throw EventFormatException.cannot(
                    "read",
                    event.eventType(),
                    new ValueException("the subscriber sees no record of that name that is a " + type.getName()
                            + "; import the record's package, or subscribe to JsonNotification"));
        }
        if (!Arrays.asList(recent).contains(target)) {
            System.arraycopy(recent, 0, recent, 1, RECENT - 1);
            recent[0] = target;
        }
        try {
            return large ? event.forms().record(target.record, target.reading) : event.readPayload(target.reading);
        } catch (EventFormatException e) {
            // A schemaless event that does not fit the record is delivered as JSON, as it would be on the publisher's
            // member.
            if (takesJson && event.className().isEmpty()) {
                return event.forms().schemaless();
            }
            throw e;
        }
    }

    private @Nullable Target targetOf(BrokerEvent event) {
        Target target = family.get(event.eventType());
        if (target != null) {
            return target;
        }
        Names names = new Names(event.eventType(), event.className());
        Optional<Target> found = loaded.get(names);
        if (found == null) {
            found = load(names.className(), names.type()).or(() -> load(names.type(), names.type()));
            if (loaded.size() >= MAX_REMEMBERED) {
                loaded.clear();
            }
            loaded.put(names, found);
        }
        return found.orElse(null);
    }

    /** Loads a record class without initialising it, so that none of its code runs unless it passes every check here. */
    private Optional<Target> load(String className, String typeName) {
        if (className.isEmpty()
                || !className.codePoints().allMatch(c -> c == '.' || Character.isJavaIdentifierPart(c))) {
            return Optional.empty();
        }
        try {
            Class<?> candidate = Class.forName(className, false, loader);
            return candidate.isRecord() && type.isAssignableFrom(candidate)
                    ? Optional.of(new Target(candidate))
                            .filter(target -> target.kind.name().equals(typeName))
                    : Optional.empty();
        } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
            return Optional.empty();
        }
    }
}

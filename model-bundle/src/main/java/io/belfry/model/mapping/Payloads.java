package io.belfry.model.mapping;

import io.belfry.api.JsonNotification;
import io.belfry.api.Notification;
import io.belfry.model.json.Pointer;
import io.belfry.model.json.ValueException;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The payload of a notification object, whether it is a record or schemaless. Failures are {@link ValueException}s. */
public final class Payloads {
    private static final Codec NOT_A_RECORD =
            new UnmappedCodec("only a record or a JsonNotification has a payload; declare the type as a record");

    private Payloads() {}

    private static Codec codec(Notification notification) {
        if (notification instanceof JsonNotification) {
            return ObjectCodec.INSTANCE;
        }
        return notification instanceof Record ? RecordCodec.of(notification.getClass()) : NOT_A_RECORD;
    }

    private static Object content(Notification notification) {
        return notification instanceof JsonNotification json ? json.payload() : notification;
    }

    public static void write(WireWriter out, Notification notification) {
        codec(notification).write(out, content(notification));
    }

    /** A body that holds the payload alone. */
    public static byte[] encode(Notification notification) {
        return new Composite(codec(notification), content(notification)).encode();
    }

    /** Reads payloads as instances of this record. */
    public static WireReader.Reading<Object> readerOf(Class<?> record) {
        return RecordCodec.of(record)::readPresent;
    }

    /** A JSON value, a {@link Composite} or {@link Pointer#MISSING}; only what lies on the way is touched. */
    public static @Nullable Object find(Notification notification, Pointer pointer) {
        return notification instanceof JsonNotification json
                ? pointer.find(json.payload(), 0)
                : codec(notification).find(notification, pointer, 0);
    }

    /** A record or a scalar as a payload would hold it. Anything else is taken for JSON already. */
    public static @Nullable Object jsonOf(@Nullable Object value) {
        if (value == null || value instanceof String || value instanceof Map || value instanceof List) {
            return value;
        }
        Codec codec = Mappings.codecFor(value);
        return codec == null ? value : Composite.expand(codec.view(value));
    }

    /** Estimates the payload's heap size in bytes. Never fails. */
    public static long sizeOf(Notification notification) {
        if (notification instanceof JsonNotification json) {
            return SizeWalk.ofJson(json.payload());
        }
        try {
            return notification instanceof Record
                    ? RecordCodec.of(notification.getClass()).sizeOf(notification)
                    : SizeWalk.OBJECT;
        } catch (ValueException e) {
            return SizeWalk.OBJECT;
        }
    }
}

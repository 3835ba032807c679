package io.belfry.model.internal;

import static java.util.Objects.requireNonNull;

import io.belfry.api.JsonCodec;
import io.belfry.api.JsonNotification;
import io.belfry.api.Notification;
import io.belfry.api.Registration;
import io.belfry.api.ValueType;
import io.belfry.model.json.ValueException;
import io.belfry.model.mapping.Codecs;
import io.belfry.model.mapping.Mappings;
import io.belfry.model.wire.Cbor;
import io.belfry.model.wire.WireReader;
import io.belfry.model.wire.WireWriter;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records in and out of trees and topics, by the mapping that events have. Failures are {@link MisfitException}s. */
public final class Values implements JsonCodec {
    public static final Values CODEC = new Values();

    private static final String TYPE = "event_type";
    private static final String PAYLOAD = "payload";

    private Values() {}

    /** Adds a place to look for value types. It serves this whole JVM or framework, as the codec of a record's class does. */
    public static Registration addValueTypes(Function<Class<?>, @Nullable ValueType<?>> source) {
        return Mappings.addValueTypes(source)::run;
    }

    /** Throws an {@link IllegalArgumentException} if the class has a JSON form of its own, which members must agree on. */
    public static void checkValueType(Class<?> type) {
        if (!Mappings.needsValueType(type)) {
            throw new IllegalArgumentException(
                    type.getName() + " has a JSON form already, which a ValueType cannot change.");
        }
    }

    /** Throws if a field of the type has no JSON form. */
    public static void requireMapped(Class<?> type) {
        try {
            Mappings.requireMapped(type);
        } catch (ValueException e) {
            throw new MisfitException("Cannot read a " + type.getName(), e);
        }
    }

    /** Throws if the type stands for records of which none can be read. */
    public static void requireAnyMapped(Class<?> type) {
        MisfitException first = null;
        for (Class<?> record : recordsOf(type)) {
            try {
                requireMapped(record);
                return;
            } catch (MisfitException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }

    /** Reads the JSON value that is at a place. */
    @SuppressWarnings("unchecked") // The class may be a primitive's, which casts nothing.
    public static <T> T read(Object json, Class<T> type, Supplier<String> place) {
        try {
            return (T) WireReader.read(encode(json), 0, Mappings.readerOf(type));
        } catch (ValueException e) {
            throw cannotRead(place, type, e);
        }
    }

    /**
     * Applies the difference between two forms of a value to its stored JSON, which may have members that only another version of the
     * record knows.
     */
    public static @Nullable Object overlay(
            Class<?> type, @Nullable Object stored, @Nullable Object known, @Nullable Object next) {
        return Mappings.overlay(type, stored, known, next);
    }

    /** A record as the body of a topic's entry. A notification has its type beside it, as in the line that a binding appends. */
    public static String bodyOf(Record value) {
        if (!(value instanceof Notification notification)) {
            return CODEC.format(value);
        }
        Map<String, @Nullable Object> line = new LinkedHashMap<>();
        line.put(TYPE, EventKind.of(notification.getClass()).name());
        line.put(PAYLOAD, CODEC.toJson(value));
        return Json.write(line);
    }

    /** Reads what {@link #bodyOf} or a binding has written, or any other JSON text. */
    public static <T> T readBody(String body, Class<T> type, Supplier<String> place) {
        Object json = parse(body, type, place);
        if (!(json instanceof Map<?, ?> line
                && line.get(TYPE) instanceof String name
                && line.get(PAYLOAD) instanceof Map<?, ?> payload)) {
            return read(json, type, place);
        }
        if (!Notification.class.isAssignableFrom(type)) {
            return read(isOfPayload(type) ? payload : line, type, place);
        }
        for (Class<?> record : recordsOf(type)) {
            if (EventKind.of(record.asSubclass(Notification.class)).name().equals(name)) {
                return type.cast(read(payload, record, place));
            }
        }
        if (type.isAssignableFrom(JsonNotification.class)) {
            @SuppressWarnings("unchecked") // It was parsed from text.
            var members = (Map<String, ?>) payload;
            return type.cast(JsonNotification.of(name, members));
        }
        throw cannotRead(
                place,
                type,
                ValueException.expected("an event of that type", name).within(TYPE));
    }

    @Override
    public @Nullable Object toJson(@Nullable Object value) {
        try {
            return WireReader.readJson(encode(value));
        } catch (ValueException e) {
            throw new MisfitException(
                    "Cannot write a " + requireNonNull(value).getClass().getName(), e);
        }
    }

    @Override
    public <T> T fromJson(Object json, Class<T> type) {
        return read(json, type, () -> "the value");
    }

    @Override
    public String format(@Nullable Object value) {
        return Json.write(toJson(value));
    }

    @Override
    public <T> T parse(String text, Class<T> type) {
        Supplier<String> place = () -> "the text";
        return read(parse(text, type, place), type, place);
    }

    private static Object parse(String text, Class<?> type, Supplier<String> place) {
        Object json;
        try {
            json = Json.parse(text);
        } catch (IllegalArgumentException e) {
            String why = String.valueOf(e.getMessage()).replaceFirst("\\.$", "");
            throw cannotRead(place, type, new ValueException("it is not JSON: " + why, "it is not JSON", null));
        }
        if (json == null) {
            throw cannotRead(place, type, ValueException.expected("a value", null));
        }
        return json;
    }

    /** Whether it is a record for an event's content. One for the whole line has a component of the line's. */
    private static boolean isOfPayload(Class<?> type) {
        return type.isRecord()
                && Stream.of(type.getRecordComponents())
                        .map(RecordComponent::getName)
                        .noneMatch(name -> name.equals(TYPE) || name.equals(PAYLOAD));
    }

    private static List<Class<?>> recordsOf(Class<?> type) {
        return Codecs.sealedFamily(type).stream().filter(Class::isRecord).toList();
    }

    private static byte[] encode(@Nullable Object value) {
        try {
            WireWriter out = WireWriter.start(Cbor.MAX_BYTES, Cbor.MAX_DEPTH);
            Mappings.write(out, value);
            return out.finish().bytes();
        } catch (RuntimeException e) {
            throw ValueException.of(e);
        }
    }

    private static MisfitException cannotRead(Supplier<String> place, Class<?> type, ValueException misfit) {
        return new MisfitException("Cannot read " + place.get() + " as a " + type.getName(), misfit);
    }
}

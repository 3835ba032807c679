package io.belfry.api;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Gives a JSON form to a class that is not a record, such as an address or an unsigned integer. Registered as an OSGi service, it
 * lets events, trees and topics on that member hold the class, also as a map's key. It is called on any thread, and must not block.
 *
 * <pre>{@code
 * context.registerService(ValueType.class, ValueType.of(Uint32.class, Uint32::longValue, Uint32::valueOf), null);
 * }</pre>
 *
 * @param <T> the class
 */
@ConsumerType
public interface ValueType<T> {
    /** The class as components declare it. It is none of those that have a JSON form already. */
    Class<T> type();

    /** A value as a string, a number or a boolean. Equal values give equal results. */
    Object toJson(T value);

    /** The value for a string, or for the text of a number or a boolean. It throws if there is none. */
    T parse(String text);

    /** Makes one of two functions. */
    static <T> ValueType<T> of(Class<T> type, Function<? super T, ?> toJson, Function<String, ? extends T> parse) {
        requireNonNull(type, "type");
        requireNonNull(toJson, "toJson");
        requireNonNull(parse, "parse");
        return new ValueType<>() {
            @Override
            public Class<T> type() {
                return type;
            }

            @Override
            public Object toJson(T value) {
                return toJson.apply(value);
            }

            @Override
            public T parse(String text) {
                return parse.apply(text);
            }
        };
    }
}

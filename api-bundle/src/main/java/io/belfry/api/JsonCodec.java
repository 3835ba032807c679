package io.belfry.api;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Turns records into JSON and back, as events, trees and topics do. An OSGi service, safe for any thread. Each method throws an
 * {@link IllegalArgumentException} that names the field which has no JSON form, or does not fit.
 */
@ProviderType
public interface JsonCodec {
    /** A record, or anything else that a record can hold, as unmodifiable maps, lists, strings, numbers and booleans. */
    @Nullable
    Object toJson(@Nullable Object value);

    /** Reads a JSON value. Members that a record does not have are ignored. */
    <T> T fromJson(Object json, Class<T> type);

    /** Like {@link #toJson}, as one line of text. */
    String format(@Nullable Object value);

    /** Like {@link #fromJson}, from text. */
    <T> T parse(String text, Class<T> type);
}

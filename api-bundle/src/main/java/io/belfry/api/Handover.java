package io.belfry.api;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Keys that come to an instance, or leave it. Hashed keys cannot be listed, so it answers for one key at a time.
 * Immutable.
 *
 * <p>Give a key as the event holds it: a string, a number, an enum constant or a record, for example. For data
 * changes under plain {@code by-key} it is the watched node's path.
 */
@ProviderType
public interface Handover {
    /** Whether the instance had this key until now. It has finished the key's events, and the next owner waits. */
    boolean loses(@Nullable Object key);

    /** Whether the instance has this key from now on. The last owner has let go, and no event has come yet. */
    boolean gains(@Nullable Object key);
}

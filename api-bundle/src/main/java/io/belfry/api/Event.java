package io.belfry.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A notification with all that travels beside it. Immutable and safe for any thread.
 *
 * @param <T> the type that was subscribed to
 */
@ProviderType
public interface Event<T extends Notification> {
    /** The notification itself. */
    T notification();

    /** Unique in the cluster, and the same for every copy and every repeat of this event. */
    String id();

    /** The name of the notification's own type. */
    String eventType();

    /** What the publisher called itself; by default, its member's name. */
    String publisherId();

    /** The priority that it was published with. */
    Priority priority();

    /** The guarantee that it was published with. */
    Guarantee guarantee();

    /** The publisher's context, as JSON values. */
    Map<String, @Nullable Object> context();

    /** The publisher's metadata, with {@code message_id} and {@code timestamp} added where it gave none. */
    Map<String, @Nullable Object> metadata();

    /** The notification's content, as JSON values. */
    Map<String, @Nullable Object> payload();
}

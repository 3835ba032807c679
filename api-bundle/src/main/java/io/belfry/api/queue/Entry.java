package io.belfry.api.queue;

import java.time.Instant;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** A message in a FIFO, as one call found it. Immutable. */
@ProviderType
public interface Entry {
    /** The message's id, a UUID that it keeps in a dead-letter topic. */
    String id();

    /** What was pushed. */
    Message message();

    /**
     * Its body, which is JSON, as a record. Of an event, as from a binding, the payload is read, unless the record has a component
     * {@code payload} or {@code event_type}. A notification must also be of the event's type.
     *
     * @throws IllegalArgumentException that names the entry and the field, if the body does not fit
     */
    <T> T value(Class<T> type);

    /** When it was pushed, by the leader's clock. */
    Instant pushed();

    /**
     * Names this entry and the call that leased it, on any member; SQS's receipt handle. It cannot be forged. One from
     * {@link TopicService#peek} can only start a list.
     */
    String marker();

    /** How often it has been listed, this time included. */
    int receives();

    /** When it was first listed, if it has been. */
    Optional<Instant> firstReceived();

    /** Whether a consumer holds it, as the caller does after a list. */
    boolean isLeased();
}

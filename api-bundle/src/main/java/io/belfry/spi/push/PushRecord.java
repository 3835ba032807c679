package io.belfry.spi.push;

import io.belfry.api.queue.Message;
import java.time.Instant;
import org.osgi.annotation.versioning.ProviderType;

/** An entry of a topic, on its way to the endpoint. Immutable. */
@ProviderType
public interface PushRecord {
    /** The topic's name. */
    String topic();

    /** The message's id, a UUID that is the same each time it is sent. */
    String id();

    /** Its body and attributes. */
    Message message();

    /** {@code application/json} if the body is a JSON object or array, and else {@code text/plain; charset=utf-8}. */
    String contentType();

    /** When it was appended to the topic. */
    Instant pushed();
}

package io.belfry.spi.push;

import java.io.IOException;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** A way to one endpoint. Belfry's threads call it one at a time, and each call sees what the one before it did. */
@ConsumerType
public interface Link {
    /**
     * Sends as many of the leading records as the protocol can keep in order, and waits until the endpoint has confirmed
     * them. When time is up or the topic has changed, Belfry closes the sockets from {@link Endpoint#dial} and
     * interrupts the thread. After any failure the link is closed, and the records come again on another.
     *
     * @param records at least one, all of one topic, oldest first. Records with different keys can be on several links at once.
     * @return how many of the leading records the endpoint confirmed, at least one; Belfry deletes those
     * @throws IOException whose message, with any password taken out, becomes the topic's last error. It counts toward {@code max_retries}, unless it is an {@link EndpointBusyException}.
     */
    int send(List<PushRecord> records) throws IOException, InterruptedException;

    /** Ends it, once. Belfry closes its sockets afterwards or, following a failure, beforehand. */
    default void close() throws IOException {}
}

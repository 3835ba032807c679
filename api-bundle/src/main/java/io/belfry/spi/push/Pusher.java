package io.belfry.spi.push;

import io.belfry.api.queue.Message;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Speaks one protocol to push endpoints. Register it as an OSGi service; of several for one scheme, the highest ranking
 * wins. Order, retries, time limits, TLS and the allow-list are Belfry's work.
 *
 * <p>Its methods are called from many threads at once, and only {@link #open} may block.
 */
@ConsumerType
public interface Pusher {
    /** The URL schemes that it serves, in lower case, each with its default port. They do not change. */
    Map<String, Integer> schemes();

    /** The names of the topic attributes that it adds. A topic with any other is refused. */
    default Set<String> attributes() {
        return Set.of();
    }

    /**
     * Judges an endpoint before a topic gets it, and again before it is used, without the network.
     *
     * @throws IllegalArgumentException naming the fault
     */
    default void check(Endpoint endpoint) {}

    /**
     * Judges a message before a topic takes it, so that none holds up the topic which could never be sent. It must be
     * quick, and not use the network.
     *
     * @throws IllegalArgumentException naming the fault
     */
    default void check(Endpoint endpoint, Message message) {}

    /**
     * Opens a link to an endpoint that has passed {@link #check}, under the time limit of {@link Link#send}. Topics
     * with equal endpoints take turns on the same links.
     *
     * @throws IOException whose message, with any password taken out, becomes the topic's last error
     */
    Link open(Endpoint endpoint) throws IOException;
}

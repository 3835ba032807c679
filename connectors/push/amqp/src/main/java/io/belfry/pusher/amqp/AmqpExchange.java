package io.belfry.pusher.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.spi.push.Endpoint;
import java.net.URLDecoder;
import java.util.List;

/**
 * Where on a broker the records go, and what counts as their arrival.
 *
 * @param confirmed whether the broker must take responsibility for a record
 * @param routed whether a queue must have taken it
 */
record AmqpExchange(String virtualHost, String name, boolean confirmed, boolean routed) {
    static final String NAME = "amqp-exchange";
    static final String ACK_LEVEL = "amqp-ack-level";

    private static final int MAX_NAME_BYTES = 255;

    static AmqpExchange of(Endpoint endpoint) {
        String name = endpoint.attribute(NAME).orElse("");
        if (name.isEmpty() || name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException(
                    "An AMQP endpoint needs " + NAME + ", the name of an exchange in at most 255 bytes.");
        }
        String path = endpoint.resource();
        String virtualHost =
                path.length() > 1 ? URLDecoder.decode(path.substring(1).replace("+", "%2B"), UTF_8) : "/";
        if (!path.matches("(/[^/?]*)?") || virtualHost.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new IllegalArgumentException(
                    "An AMQP endpoint must read amqp[s]://[user:password@]host[:port][/vhost],"
                            + " with a virtual host of at most 255 bytes and any slash in it as %2F.");
        }
        String level = endpoint.choice(ACK_LEVEL, List.of("routable", "broker", "none"));
        return new AmqpExchange(virtualHost, name, !level.equals("none"), level.equals("routable"));
    }
}

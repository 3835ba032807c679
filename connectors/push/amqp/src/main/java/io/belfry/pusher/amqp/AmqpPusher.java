package io.belfry.pusher.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.MessageAttribute;
import io.belfry.spi.push.Endpoint;
import io.belfry.spi.push.Link;
import io.belfry.spi.push.Pusher;
import java.util.Map;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** Publishes records to an exchange of an AMQP 0-9-1 broker, with the topic's name as the routing key. */
@Component
public final class AmqpPusher implements Pusher {
    /** RabbitMQ routes by these, and closes the channel if they hold anything but a list. */
    private static final Set<String> ROUTING_HEADERS = Set.of("CC", "BCC");

    private static final int MAX_NAME_BYTES = 255;

    /** A message's properties must fit one frame, and this leaves room for those that are not attributes. */
    private static final int MAX_ATTRIBUTE_BYTES = AmqpConnector.MAX_FRAME_BYTES - 1024;

    private static final int FIELD_OVERHEAD = 6;

    @Override
    public Map<String, Integer> schemes() {
        return Map.of("amqp", 5672, "amqps", 5671);
    }

    @Override
    public Set<String> attributes() {
        return Set.of(AmqpExchange.NAME, AmqpExchange.ACK_LEVEL);
    }

    @Override
    public void check(Endpoint endpoint) {
        AmqpExchange.of(endpoint);
    }

    @Override
    public void check(Endpoint endpoint, Message message) {
        int bytes = 0;
        for (Map.Entry<String, MessageAttribute> attribute :
                message.attributes().entrySet()) {
            String name = attribute.getKey();
            if (ROUTING_HEADERS.contains(name) || name.length() > MAX_NAME_BYTES) {
                throw new IllegalArgumentException(
                        "AMQP brokers take no attribute that is called CC or BCC, or whose name has over "
                                + MAX_NAME_BYTES + " characters. Rename it.");
            }
            MessageAttribute value = attribute.getValue();
            bytes += FIELD_OVERHEAD
                    + name.length()
                    + value.bytes().orElseGet(() -> value.text().orElseThrow().getBytes(UTF_8)).length;
        }
        if (bytes > MAX_ATTRIBUTE_BYTES) {
            throw new IllegalArgumentException("A message's attributes would take " + bytes
                    + " bytes as AMQP headers, and the limit is " + MAX_ATTRIBUTE_BYTES + ". Put them in the body.");
        }
    }

    @Override
    public Link open(Endpoint endpoint) {
        return new AmqpLink(endpoint, AmqpExchange.of(endpoint));
    }
}

package io.belfry.pusher.amqp;

import io.belfry.spi.push.Endpoint;
import io.belfry.spi.push.Link;
import io.belfry.spi.push.Pusher;
import java.util.Map;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** Publishes records to an exchange of an AMQP 0-9-1 broker, with the topic's name as the routing key. */
@Component
public final class AmqpPusher implements Pusher {
    @Override
    public Map<String, Integer> schemes() {
        return Map.of("amqp", 5672, "amqps", 5671);
    }

    @Override
    public Set<String> attributes() {
        return Set.of(Exchange.NAME, Exchange.ACK_LEVEL);
    }

    @Override
    public void check(Endpoint endpoint) {
        Exchange.of(endpoint);
    }

    @Override
    public Link open(Endpoint endpoint) {
        return new AmqpLink(endpoint, Exchange.of(endpoint));
    }
}

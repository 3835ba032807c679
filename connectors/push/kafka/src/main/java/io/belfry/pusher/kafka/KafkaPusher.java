package io.belfry.pusher.kafka;

import io.belfry.spi.push.Endpoint;
import io.belfry.spi.push.Link;
import io.belfry.spi.push.Pusher;
import java.util.Map;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/**
 * Appends records to the Kafka topic of the topic's name. It takes its messages and SCRAM from Kafka's client, but not
 * the {@code KafkaProducer}: that dials whatever a broker advertises, allocates whatever size a reply claims, and can
 * deliver a record after an earlier one has expired.
 */
@Component
public final class KafkaPusher implements Pusher {
    @Override
    public Map<String, Integer> schemes() {
        return Map.of("kafka", Broker.DEFAULT_PORT);
    }

    @Override
    public Set<String> attributes() {
        return Set.of(Access.ACK_LEVEL, Access.BROKERS, Access.MECHANISM, Access.USE_SSL);
    }

    @Override
    public void check(Endpoint endpoint) {
        Access.of(endpoint).bootstrap().forEach(broker -> endpoint.requireAllowed(broker.host(), broker.port()));
    }

    @Override
    public Link open(Endpoint endpoint) {
        return new KafkaLink(Access.of(endpoint));
    }
}

package io.belfry.pusher.kafka;

import io.belfry.api.queue.Message;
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
    private static final String LIMIT_ATTRIBUTE = "kafka-max-bytes";

    /** The default of a broker's {@code message.max.bytes}. */
    private static final int USUAL_MAX_BYTES = 1_048_588;

    @Override
    public Map<String, Integer> schemes() {
        return Map.of("kafka", BrokerAddress.DEFAULT_PORT);
    }

    @Override
    public Set<String> attributes() {
        return Set.of(
                KafkaAccess.ACK_LEVEL,
                KafkaAccess.BROKERS,
                KafkaAccess.MECHANISM,
                KafkaAccess.USE_SSL,
                LIMIT_ATTRIBUTE);
    }

    @Override
    public void check(Endpoint endpoint) {
        KafkaAccess.of(endpoint).bootstrap().forEach(broker -> endpoint.requireAllowed(broker.host(), broker.port()));
        endpoint.number(LIMIT_ATTRIBUTE, USUAL_MAX_BYTES);
    }

    @Override
    public void check(Endpoint endpoint, Message message) {
        int limit = endpoint.number(LIMIT_ATTRIBUTE, USUAL_MAX_BYTES);
        int bytes = ProduceBatch.sizeAtMost(message);
        if (bytes > limit) {
            throw new IllegalArgumentException(
                    "A message would take " + bytes + " bytes as a Kafka record, and the limit is " + limit
                            + ". Make it smaller or, if the Kafka topic takes more, raise " + LIMIT_ATTRIBUTE + ".");
        }
    }

    @Override
    public Link open(Endpoint endpoint) {
        return new KafkaLink(KafkaAccess.of(endpoint));
    }
}

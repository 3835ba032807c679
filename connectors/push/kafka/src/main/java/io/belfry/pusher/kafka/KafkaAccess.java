package io.belfry.pusher.kafka;

import io.belfry.spi.push.Endpoint;
import java.util.ArrayList;
import java.util.List;

/**
 * How a Kafka cluster is reached, checked.
 *
 * @param acknowledged whether all replicas that are in sync must have a record
 */
record KafkaAccess(
        Endpoint endpoint, List<BrokerAddress> bootstrap, boolean tls, String mechanism, boolean acknowledged) {
    static final String ACK_LEVEL = "kafka-ack-level";
    static final String BROKERS = "kafka-brokers";
    static final String MECHANISM = "mechanism";
    static final String USE_SSL = "use-ssl";

    private static final int MAX_BROKERS = 32;

    static KafkaAccess of(Endpoint endpoint) {
        if (endpoint.resource().length() > 1) {
            throw new IllegalArgumentException(
                    "A Kafka endpoint must read kafka://[user:password@]host[:port], without "
                            + "a path: the Kafka topic has the topic's name.");
        }
        if (endpoint.user().isPresent() && endpoint.password().isEmpty()) {
            throw new IllegalArgumentException("The endpoint has a user and no password.");
        }
        List<BrokerAddress> bootstrap = new ArrayList<>(List.of(new BrokerAddress(endpoint.host(), endpoint.port())));
        endpoint.attribute(BROKERS).ifPresent(list -> {
            for (String broker : list.split(",", -1)) {
                bootstrap.add(BrokerAddress.parse(broker));
            }
        });
        if (bootstrap.size() > 1 + MAX_BROKERS) {
            throw new IllegalArgumentException(BROKERS + " may name at most " + MAX_BROKERS + " brokers.");
        }
        return new KafkaAccess(
                endpoint,
                bootstrap.stream().distinct().toList(),
                endpoint.choice(USE_SSL, List.of("false", "true")).equals("true"),
                endpoint.choice(MECHANISM, List.of("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")),
                endpoint.choice(ACK_LEVEL, List.of("broker", "none")).equals("broker"));
    }
}

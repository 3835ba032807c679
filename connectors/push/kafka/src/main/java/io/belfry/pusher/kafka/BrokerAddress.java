package io.belfry.pusher.kafka;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a broker listens. */
record BrokerAddress(String host, int port) {
    static final int DEFAULT_PORT = 9092;

    private static final Pattern FORM = Pattern.compile("(\\[[0-9A-Fa-f:.]+]|[\\w.-]+)(?::([0-9]{1,5}))?");

    /** The complaint does not repeat the text, which may be a URL with a password. */
    static BrokerAddress parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    KafkaAccess.BROKERS + " must be a list of host[:port], parted by commas.");
        }
        return new BrokerAddress(
                parts.group(1), parts.group(2) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(2)));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}

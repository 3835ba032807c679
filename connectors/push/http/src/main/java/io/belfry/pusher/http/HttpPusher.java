package io.belfry.pusher.http;

import io.belfry.api.queue.Message;
import io.belfry.spi.push.Endpoint;
import io.belfry.spi.push.Link;
import io.belfry.spi.push.Pusher;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** Posts each record to an HTTP endpoint. */
@Component
public final class HttpPusher implements Pusher {
    private static final String LIMIT_ATTRIBUTE = "max-attribute-bytes";

    /** Half of the 8 KiB that common servers allow a request's head. */
    private static final int USUAL_ATTRIBUTE_BYTES = 4096;

    @Override
    public Map<String, Integer> schemes() {
        return Map.of("http", 80, "https", 443);
    }

    @Override
    public Set<String> attributes() {
        return Set.of("cloudevents", LIMIT_ATTRIBUTE);
    }

    @Override
    public void check(Endpoint endpoint) {
        cloudEvents(endpoint);
        endpoint.number(LIMIT_ATTRIBUTE, USUAL_ATTRIBUTE_BYTES);
        if (endpoint.user().orElse("").contains(":")) {
            throw new IllegalArgumentException("HTTP's basic authentication allows no colon in a user's name.");
        }
    }

    @Override
    public void check(Endpoint endpoint, Message message) {
        int limit = endpoint.number(LIMIT_ATTRIBUTE, USUAL_ATTRIBUTE_BYTES);
        int bytes = RequestFactory.attributeHeaders(message).entrySet().stream()
                .mapToInt(header -> (header.getKey() + ": " + header.getValue() + "\r\n").length())
                .sum();
        if (bytes > limit) {
            throw new IllegalArgumentException("A message's attributes would take " + bytes
                    + " bytes as HTTP headers, and the limit is " + limit
                    + ". Put them in the body or, if the endpoint takes more, raise " + LIMIT_ATTRIBUTE + ".");
        }
    }

    @Override
    public Link open(Endpoint endpoint) {
        return new HttpLink(endpoint, new RequestFactory(endpoint, cloudEvents(endpoint)));
    }

    private static boolean cloudEvents(Endpoint endpoint) {
        return endpoint.choice("cloudevents", List.of("false", "true")).equals("true");
    }
}

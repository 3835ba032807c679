package io.belfry.pusher.http;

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
    @Override
    public Map<String, Integer> schemes() {
        return Map.of("http", 80, "https", 443);
    }

    @Override
    public Set<String> attributes() {
        return Set.of("cloudevents");
    }

    @Override
    public void check(Endpoint endpoint) {
        cloudEvents(endpoint);
        if (endpoint.user().orElse("").contains(":")) {
            throw new IllegalArgumentException("HTTP's basic authentication allows no colon in a user's name.");
        }
    }

    @Override
    public Link open(Endpoint endpoint) {
        return new HttpLink(endpoint, new Posts(endpoint, cloudEvents(endpoint)));
    }

    private static boolean cloudEvents(Endpoint endpoint) {
        return endpoint.choice("cloudevents", List.of("false", "true")).equals("true");
    }
}

package io.belfry.impl.delivery;

import io.belfry.api.admin.Counter;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** A subscription's account at one moment. */
public record SubscriptionFigures(long backlog, long delivered, Map<Counter, Long> dropped, boolean isSlow) {
    public SubscriptionFigures {
        dropped = Collections.unmodifiableMap(new TreeMap<>(dropped));
    }

    /** Adds what the subscription's relay holds and has dropped. */
    SubscriptionFigures withRelay(SubscriptionFigures relay) {
        Map<Counter, Long> all = new TreeMap<>(dropped);
        relay.dropped.forEach((reason, count) -> all.merge(reason, count, Long::sum));
        return new SubscriptionFigures(backlog + relay.backlog, delivered, all, isSlow || relay.isSlow);
    }
}

package io.belfry.mdsal;

import io.belfry.api.Guarantee;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Priority;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import java.util.List;

/** How some types are bridged. The policy and filter are for the way in, the priority and guarantee for the way out. */
record BridgeRule(
        String name,
        Direction direction,
        Selector policy,
        NotificationFilter filter,
        Priority priority,
        Guarantee guarantee) {
    enum Direction {
        BOTH,
        OUT,
        IN
    }

    boolean goesOut() {
        return direction != Direction.IN;
    }

    boolean comesIn() {
        return direction != Direction.OUT;
    }

    /** Whether an event is meant for the listeners of one member only, whichever that is. */
    boolean shares() {
        return !policy.equals(Selectors.all()) && !policy.equals(Selectors.local());
    }

    /** Whether the chosen member needs every event that is its own, so that no other member's hearing can stand in. */
    boolean gathers() {
        return shares()
                && !List.of(Selectors.one(), Selectors.roundRobin(), Selectors.leastLoaded())
                        .contains(policy);
    }
}

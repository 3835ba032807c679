package io.belfry.testkit.internal.simulation;

import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import java.util.List;

/** A group that a simulation can start instances of. */
record Application(String group, String policy, Class<? extends Signal> type) {
    static final List<Application> ALL = List.of(
            new Application("near", "local", Signal.class),
            new Application("audit", "all", Signal.class),
            new Application("ups", "all", Signal.Up.class),
            new Application("any", "one", Signal.Down.class),
            new Application("turns", "round-robin", Signal.class),
            new Application("idle", "least-loaded", Signal.Up.class),
            new Application("keyed", "by-key:/key", Signal.class),
            new Application("single", "singleton", Signal.Down.class),
            new Application("own", "custom", Signal.class));

    boolean isCustom() {
        return policy.equals("custom");
    }

    /** Whether one instance gets each event, and not every one. */
    boolean picksOne() {
        return !policy.equals("all") && !policy.equals("local");
    }

    Selector selector() {
        return isCustom()
                ? (event, instances) -> List.of(instances.get(((Signal) event).key() % instances.size()))
                : Selectors.parse(policy);
    }
}

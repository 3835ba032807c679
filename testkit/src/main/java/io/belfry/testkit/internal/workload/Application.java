package io.belfry.testkit.internal.workload;

import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import java.util.List;
import java.util.Optional;

/** A group that a client can start instances of. */
public record Application(String group, String policy, Class<? extends Signal> type) {
    public static final List<Application> ALL = List.of(
            new Application("near", "local", Signal.class),
            new Application("audit", "all", Signal.class),
            new Application("ups", "all", Signal.Up.class),
            new Application("any", "one", Signal.Down.class),
            new Application("turns", "round-robin", Signal.class),
            new Application("idle", "least-loaded", Signal.Up.class),
            new Application("keyed", "by-key:/key", Signal.class),
            new Application("single", "singleton", Signal.Down.class),
            new Application("own", "custom", Signal.class));

    public static Optional<Application> named(String group) {
        return ALL.stream().filter(each -> each.group.equals(group)).findAny();
    }

    public boolean isCustom() {
        return policy.equals("custom");
    }

    /** Whether one instance gets each event, and not every one. */
    public boolean picksOne() {
        return !policy.equals("all") && !policy.equals("local");
    }

    Selector selector() {
        return isCustom()
                ? (event, instances) -> List.of(instances.get(((Signal) event).key() % instances.size()))
                : Selectors.parse(policy);
    }
}

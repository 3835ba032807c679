package io.belfry.odl;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Works out who the controllers are: the seed nodes, and every other that has been seen since this one started. Pekko forgets
 * a member that is down, and Belfry must not. For one thread.
 */
final class ControllerCensus {
    private final String self;
    private final List<String> seeds;
    private final Map<String, String> names = new HashMap<>();

    /** {@code earlier} names the seed nodes that may be down now. */
    ControllerCensus(String selfAddress, String self, Collection<String> seeds, Map<String, String> earlier) {
        this.self = self;
        this.seeds = List.copyOf(seeds);
        names.putAll(earlier);
        names.keySet().retainAll(seeds);
        see(selfAddress, self);
    }

    /** A controller that has moved keeps its name, and leaves its old address. */
    void see(String address, String name) {
        names.entrySet().removeIf(each -> each.getValue().equals(name) && !seeds.contains(each.getKey()));
        names.put(address, name);
    }

    /** Nothing while there is an {@link #obstacle}. */
    Optional<ControllerList> list() {
        return obstacle().isPresent() ? Optional.empty() : Optional.of(new ControllerList(self, Map.copyOf(names)));
    }

    Optional<String> obstacle() {
        if (names.values().stream().distinct().count() < names.size()) {
            return Optional.of(
                    "Two controllers have the same role in pekko.conf, which is their name in Belfry. Give each its own.");
        }
        return seeds.stream()
                .filter(seed -> !names.containsKey(seed))
                .findFirst()
                .map(seed ->
                        "Belfry takes its members from OpenDaylight, and has yet to meet the seed node " + seed + ".");
    }
}

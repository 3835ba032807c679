package io.belfry.node.shard;

import io.belfry.topic.catalogue.Shard;
import io.belfry.topic.state.TopicMachine;
import io.belfry.topic.state.TopicsState;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The shards in this member's copy of the catalogue, which may lag, for use without the machine's lock. Safe for any thread. */
final class KnownShards implements TopicsState.Observer {
    private record Copy(Map<String, Shard> byName, List<Shard> deleted, Map<String, String> preferred) {}

    private final TopicMachine machine;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile Copy copy = new Copy(Map.of(), List.of(), Map.of());

    KnownShards(TopicMachine machine) {
        this.machine = machine;
    }

    /** The listener must not block. */
    void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** By name. */
    Collection<Shard> all() {
        return copy.byName().values();
    }

    Optional<Shard> find(String name) {
        return Optional.ofNullable(copy.byName().get(name));
    }

    List<Shard> deleted() {
        return copy.deleted();
    }

    /** The member that should lead a shard, so that each leads about as many. It does not depend on who runs. */
    Optional<String> preferredLeader(Shard shard) {
        return Optional.ofNullable(copy.preferred().get(shard.name()));
    }

    @Override
    public void onCatalogue() {
        copy = machine.look(state -> {
            Map<String, Shard> byName = new TreeMap<>();
            Map<String, String> preferred = new HashMap<>();
            Map<String, Integer> led = new HashMap<>();
            for (Shard shard : state.catalogue().shards()) {
                String leader = shard.replicas().stream()
                        .min(Comparator.comparing(member -> led.getOrDefault(member, 0)))
                        .orElseThrow();
                led.merge(leader, 1, Integer::sum);
                preferred.put(shard.name(), leader);
                byName.put(shard.name(), shard);
            }
            return new Copy(byName, state.catalogue().deleted(), preferred);
        });
        listeners.forEach(Runnable::run);
    }
}

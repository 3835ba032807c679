package io.belfry.bench.systems;

import io.belfry.api.ListenerRegistration;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selectors;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.KeyedSystem;
import io.belfry.bench.harness.PortStats;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One group under {@code owner}, whose instances claim the keys in turn, on a one-node broker with default settings. */
public final class BelfryOwner implements KeyedSystem {
    private final NotificationProviderService service = Brokers.service(Brokers.alone());
    private final List<ListenerRegistration> instances = new ArrayList<>();

    @Override
    public BenchPublisher start(List<String> keys, List<Consumer<PortStats>> listeners) {
        listeners.forEach(listener -> instances.add(service.subscribe(PortStats.class)
                .group("keyed")
                .selector(Selectors.owner("/switchId"))
                .to(listener::accept)));
        for (int i = 0; i < keys.size(); i++) {
            // A copy, as a claim from another member is, so that no event's key is the very same object.
            Brokers.await(instances
                    .get(i % instances.size())
                    .claim(String.valueOf(keys.get(i).toCharArray())));
        }
        return service::publish;
    }

    @Override
    public void claim(String key, Runnable whenDone) {
        Brokers.await(instances.get(0).claim(key));
        whenDone.run();
        Brokers.await(instances.get(0).release(key));
    }
}

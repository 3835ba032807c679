package io.belfry.bench.systems;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selectors;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.KeyedSystem;
import io.belfry.bench.harness.PortStats;
import java.util.List;
import java.util.function.Consumer;

/** One group under {@code by-key}, on a one-node broker with default settings. */
public final class BelfryByKey implements KeyedSystem {
    @Override
    public BenchPublisher start(List<String> keys, List<Consumer<PortStats>> listeners) {
        NotificationProviderService service = Brokers.service(Brokers.alone());
        listeners.forEach(listener -> service.subscribe(PortStats.class)
                .group("keyed")
                .selector(Selectors.byKey("/switchId"))
                .to(listener::accept));
        return service::publish;
    }
}

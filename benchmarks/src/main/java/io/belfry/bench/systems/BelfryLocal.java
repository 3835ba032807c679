package io.belfry.bench.systems;

import io.belfry.api.NotificationFilter;
import io.belfry.api.NotificationProviderService;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.CrowdedSystem;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.PortStats;
import java.util.List;

/** A one-node broker with default settings. */
public final class BelfryLocal implements LocalSystem, CrowdedSystem {
    private final NotificationProviderService service = Brokers.service(Brokers.alone());

    @Override
    public BenchPublisher start(List<CountingListener> listeners) {
        listeners.forEach(this::subscribe);
        return publisher();
    }

    @Override
    public BenchPublisher publisher() {
        return service::publish;
    }

    @Override
    public void subscribe(CountingListener listener) {
        service.registerNotificationListener(NetworkEvent.class, listener::hear);
    }

    @Override
    public void subscribeToSwitch(String switchId, CountingListener listener) {
        service.subscribe(PortStats.class)
                .group(switchId)
                .filter(NotificationFilter.builder()
                        .payload("switchId", "^" + switchId + "$")
                        .build())
                .to(listener::hear);
    }

    @Override
    public Runnable subscribeToOther(String type) {
        return service.subscribe(type).to(event -> {})::close;
    }
}

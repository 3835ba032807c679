package io.belfry.bench.systems;

import io.belfry.api.NotificationFilter;
import io.belfry.api.NotificationProviderService;
import io.belfry.bench.harness.CrowdedSystem;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.PortStats;
import io.belfry.bench.harness.Publisher;
import io.belfry.bench.harness.Tally;
import java.util.List;

/** A one-node broker with default settings. */
public final class BelfryLocal implements LocalSystem, CrowdedSystem {
    private final NotificationProviderService service = Brokers.service(Brokers.alone());

    @Override
    public Publisher start(List<Tally> listeners) {
        listeners.forEach(this::subscribe);
        return publisher();
    }

    @Override
    public Publisher publisher() {
        return service::publish;
    }

    @Override
    public void subscribe(Tally listener) {
        service.registerNotificationListener(PortStats.class, listener::hear);
    }

    @Override
    public void subscribeToSwitch(String switchId, Tally listener) {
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

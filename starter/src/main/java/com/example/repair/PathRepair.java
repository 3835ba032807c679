package com.example.repair;

import io.belfry.api.ListenerRegistration;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selectors;
import java.util.concurrent.CompletionStage;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs on every node. The nodes share the failed links, and all those of one switch go to the same node. */
@Component(
        service = {},
        immediate = true)
public final class PathRepair implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PathRepair.class);

    private final NotificationProviderService broker;
    private final ListenerRegistration registration;

    @Activate
    public PathRepair(@Reference NotificationProviderService broker) {
        this.broker = broker;
        registration = broker.subscribe(LinkDown.class)
                .group("path-repair")
                .selector(Selectors.byKey("/switchId"))
                .to(this::reroute);
    }

    /** Completes once every reachable node knows of this one's subscription. */
    CompletionStage<?> ready() {
        return registration.spread();
    }

    @Deactivate
    @Override
    public void close() {
        registration.close();
    }

    private void reroute(LinkDown link) {
        LOG.info("Rerouting around port {} of {}", link.port(), link.switchId());
        broker.publish(new Rerouted(link.switchId(), link.port()));
    }
}

package com.example.repair;

import static io.belfry.api.data.LogicalDatastoreType.OPERATIONAL;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selectors;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataPath;
import io.belfry.api.queue.TopicService;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs on every node. The nodes share the failed links, and all those of one switch go to the same node. Its subscription and its
 * consumer end when the bundle stops.
 */
@Component(
        service = {},
        immediate = true)
public final class PathRepair {
    static final DataPath AVOIDED = DataPath.of("avoided");
    static final String WORK_ORDERS = "work-orders";

    private static final Logger LOG = LoggerFactory.getLogger(PathRepair.class);

    private final NotificationProviderService broker;
    private final DataBroker data;
    private final TopicService topics;

    @Activate
    public PathRepair(
            @Reference NotificationProviderService broker, @Reference DataBroker data, @Reference TopicService topics) {
        this.broker = broker;
        this.data = data;
        this.topics = topics;
        var unused = topics.declare(WORK_ORDERS, Map.of());
        topics.consume(WORK_ORDERS, LinkDown.class).concurrency(4).to(PathRepair::sendEngineer);
        broker.subscribe(LinkDown.class)
                .group("path-repair")
                .selector(Selectors.byKey("/switchId"))
                .toAsync(this::reroute);
    }

    /** The event is confirmed once all of this is done. If a step fails, or this node dies, it is handled again. */
    private CompletionStage<?> reroute(LinkDown link) {
        return data.update(
                        OPERATIONAL,
                        AVOIDED.child(link.switchId()),
                        Avoided.class,
                        now -> Optional.of(now.orElse(Avoided.NONE).with(link.port())))
                .thenCompose(avoided -> topics.push(WORK_ORDERS, link))
                .thenRun(() -> broker.offer(new Rerouted(link.switchId(), link.port())));
    }

    /** This may take as long as it needs. The work order is deleted when it returns, and comes again if it throws. */
    private static void sendEngineer(LinkDown link) {
        LOG.info("Sending an engineer to port {} of {}", link.port(), link.switchId());
    }
}

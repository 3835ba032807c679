package io.belfry.mdsal.osgi;

import static java.util.Objects.requireNonNull;

import io.belfry.mdsal.ControllerServices;
import io.belfry.mdsal.internal.ControllerCluster;
import org.jspecify.annotations.Nullable;
import org.opendaylight.mdsal.dom.api.DOMDataBroker;
import org.opendaylight.mdsal.dom.api.DOMMountPointService;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicyOption;

/** Gives the bridge the datastore and the mount points, for as long as a whole controller runs beside it. */
@Component(
        service = {},
        immediate = true)
public final class ControllerComponent {
    // Optional, since a mandatory reference would keep the bundle from resolving where MD-SAL runs alone.
    @Reference(
            cardinality = ReferenceCardinality.OPTIONAL,
            policyOption = ReferencePolicyOption.GREEDY,
            target = "(type=default)")
    private @Nullable DOMDataBroker datastore;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policyOption = ReferencePolicyOption.GREEDY)
    private @Nullable ControllerCluster cluster;

    @Reference
    private DOMMountPointService mounts;

    @Reference
    private BridgeComponent bridge;

    @Activate
    void start() {
        if (datastore != null && cluster != null) {
            bridge.use(new ControllerServices(
                    requireNonNull(datastore.extension(DOMDataBroker.DataTreeChangeExtension.class)), mounts, cluster));
        }
    }

    @Deactivate
    void stop() {
        bridge.use(null);
    }
}

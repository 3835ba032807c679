package io.belfry.mdsal;

import io.belfry.mdsal.internal.ControllerCluster;
import org.opendaylight.mdsal.dom.api.DOMDataBroker.DataTreeChangeExtension;
import org.opendaylight.mdsal.dom.api.DOMMountPointService;

/** What a whole controller has beside MD-SAL's notifications. */
public record ControllerServices(
        DataTreeChangeExtension datastore, DOMMountPointService mounts, ControllerCluster cluster) {}

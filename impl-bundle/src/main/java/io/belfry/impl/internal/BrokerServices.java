package io.belfry.impl.internal;

import io.belfry.runtime.internal.MemoryAccounts;
import java.util.concurrent.Executor;

/**
 * What the broker offers to storage, as an OSGi service.
 *
 * @param callbacks where applications' stages are completed
 */
public record BrokerServices(
        ClusterState cluster,
        ChangeRouter changes,
        BindingRouter bindings,
        MemoryAccounts memory,
        Executor callbacks) {}

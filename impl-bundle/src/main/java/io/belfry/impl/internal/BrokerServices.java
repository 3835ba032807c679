package io.belfry.impl.internal;

import io.belfry.runtime.internal.MemoryAccounts;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the broker offers to storage, as an OSGi service.
 *
 * @param leases takes storage's leases as it starts, and null as it stops
 *
 * @param callbacks where applications' stages are completed
 * @param diskCallbacks the same for stages whose values are read from disk first, which must hold up no other
 */
public record BrokerServices(
        ClusterState cluster,
        ChangeRouter changes,
        BindingRouter bindings,
        Consumer<@Nullable LeaseStore> leases,
        DurableStore.Groups durables,
        MemoryAccounts memory,
        Executor callbacks,
        Executor diskCallbacks) {}

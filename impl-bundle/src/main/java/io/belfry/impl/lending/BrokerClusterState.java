package io.belfry.impl.lending;

import io.belfry.impl.cluster.ProviderAttachment;
import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.internal.ClusterState;
import io.belfry.impl.settings.Settings;
import java.util.Map;
import java.util.function.Supplier;

/** Tells storage of the members, from the settings and the registry. */
public record BrokerClusterState(
        Supplier<Settings> settings, ProviderAttachment attachment, GlobalSubscriptionRegistry registry)
        implements ClusterState {
    @Override
    public Membership membership() {
        Settings now = settings.get();
        return new Membership(now.clusterName(), now.memberName(), now.members(), attachment.planOf(now));
    }

    @Override
    public Map<String, Status> statuses() {
        return registry.statuses();
    }

    @Override
    public void reportDisk(boolean nearlyFull) {
        registry.reportDisk(nearlyFull);
    }

    @Override
    public void reportMemory(boolean full) {
        registry.reportMemory(full);
    }
}

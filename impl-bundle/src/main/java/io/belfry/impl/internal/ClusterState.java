package io.belfry.impl.internal;

import io.belfry.spi.ClusterPlan;
import io.belfry.spi.MemberAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** Who the members are, and what each tells the others of its storage. Safe for any thread, and no method blocks. */
@ProviderType
public interface ClusterState {
    /** The highest level of the shard's log that this release can follow. */
    int LEVEL = 2;

    /**
     * What a member tells the others of its storage.
     *
     * @param level its release's {@link #LEVEL}
     * @param hasBindings whether its bindings are {@link BindingRouter.Bindings#CURRENT}, so that others may send to them
     * @param memoryFull whether the old trees that its listeners cannot let go of leave no room for more data
     */
    record Status(int level, boolean hasBindings, boolean diskNearlyFull, boolean memoryFull) {}

    /**
     * The broker's settings that name the members.
     *
     * @param plan absent if the list leaves this member out
     */
    record Membership(String clusterName, String memberName, List<MemberAddress> members, Optional<ClusterPlan> plan) {}

    Membership membership();

    /** The status of each reachable member, this one included. */
    Map<String, Status> statuses();

    void reportDisk(boolean nearlyFull);

    void reportMemory(boolean full);
}

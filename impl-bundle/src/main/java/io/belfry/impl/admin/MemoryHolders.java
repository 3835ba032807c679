package io.belfry.impl.admin;

import io.belfry.api.admin.MemoryView;
import io.belfry.impl.delivery.LocalInstances;
import io.belfry.impl.publishing.PendingPublishes;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.runtime.internal.MemoryAccount;
import io.belfry.runtime.internal.MemoryBudget;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Knows who draws on the memory budget, and lends it to storage. Safe for any thread. */
public final class MemoryHolders {
    private static final int SHOWN = 10;

    private record HolderRow(String name, long bytes) implements MemoryView.Holder {}

    private record MemoryRow(long budget, long used, boolean isShort, List<Holder> holders) implements MemoryView {}

    private final MemoryBudget memory;
    private final LocalInstances localInstances;
    private final RoutingUpdater routes;
    private final PendingPublishes pendingPublishes;
    private final Map<String, MemoryAccount> accounts = new ConcurrentHashMap<>();

    public MemoryHolders(
            MemoryBudget memory,
            LocalInstances localInstances,
            RoutingUpdater routes,
            PendingPublishes pendingPublishes) {
        this.memory = memory;
        this.localInstances = localInstances;
        this.routes = routes;
        this.pendingPublishes = pendingPublishes;
    }

    public MemoryAccount account(String holder) {
        return accounts.computeIfAbsent(holder, unused -> new MemoryAccount(memory));
    }

    MemoryView view() {
        List<MemoryView.Holder> holders = new ArrayList<>();
        holders.add(new HolderRow("unconfirmed events", pendingPublishes.pendingBytes()));
        accounts.forEach((name, account) -> holders.add(new HolderRow(name, account.held())));
        Map<Long, Long> queues = localInstances.heldBytes();
        for (Group group : queues.isEmpty() ? List.<Group>of() : routes.table().groups()) {
            for (GroupInstance instance : group.instances()) {
                Long bytes = instance.isLocal() ? queues.get(instance.entry().number()) : null;
                if (bytes != null) {
                    holders.add(new HolderRow(
                            "subscription " + instance.id() + " of "
                                    + group.key().name(),
                            bytes));
                }
            }
        }
        return new MemoryRow(
                memory.limit(),
                memory.used(),
                memory.share() < MemoryBudget.WHOLE / 2,
                holders.stream()
                        .filter(holder -> holder.bytes() > 0)
                        .sorted(Comparator.comparingLong(MemoryView.Holder::bytes)
                                .reversed())
                        .limit(SHOWN)
                        .toList());
    }
}

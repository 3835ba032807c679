package io.belfry.impl.admin;

import io.belfry.api.admin.MemoryView;
import io.belfry.impl.delivery.Residents;
import io.belfry.impl.publishing.Shipments;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.Instance;
import io.belfry.impl.routing.Routes;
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
    private final Residents residents;
    private final Routes routes;
    private final Shipments shipments;
    private final Map<String, MemoryAccount> accounts = new ConcurrentHashMap<>();

    public MemoryHolders(MemoryBudget memory, Residents residents, Routes routes, Shipments shipments) {
        this.memory = memory;
        this.residents = residents;
        this.routes = routes;
        this.shipments = shipments;
    }

    public MemoryAccount account(String holder) {
        return accounts.computeIfAbsent(holder, unused -> new MemoryAccount(memory));
    }

    MemoryView view() {
        List<MemoryView.Holder> holders = new ArrayList<>();
        holders.add(new HolderRow("unconfirmed events", shipments.pendingBytes()));
        accounts.forEach((name, account) -> holders.add(new HolderRow(name, account.held())));
        Map<Long, Long> queues = residents.heldBytes();
        for (Group group : queues.isEmpty() ? List.<Group>of() : routes.table().groups()) {
            for (Instance instance : group.instances()) {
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

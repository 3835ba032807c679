package io.belfry.impl.admin;

import io.belfry.api.admin.MemoryView;
import io.belfry.dispatcher.internal.runtime.MemoryBudget;
import io.belfry.impl.delivery.Residents;
import io.belfry.impl.publishing.Shipments;
import io.belfry.impl.routing.Group;
import io.belfry.impl.routing.Instance;
import io.belfry.impl.routing.Routes;
import io.belfry.model.internal.MemoryAccount;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Knows who draws on the memory budget, and lends it to storage. Safe for any thread. */
public final class MemoryHolders {
    private static final int SHOWN = 10;

    private record HolderRow(String name, long bytes) implements MemoryView.Holder {}

    private record MemoryRow(long budget, long used, boolean isShort, List<Holder> holders) implements MemoryView {}

    private record Account(MemoryBudget memory, AtomicLong bytes) implements MemoryAccount {
        @Override
        public long budget() {
            return memory.limit();
        }

        @Override
        public long free() {
            return memory.free();
        }

        @Override
        public long narrow(long room) {
            return MemoryBudget.narrow(room, memory.share());
        }

        @Override
        public boolean tryAdd(long more) {
            boolean room = memory.hasRoomFor(more);
            if (room) {
                add(more);
            }
            return room;
        }

        @Override
        public void add(long more) {
            bytes.addAndGet(more);
            if (more > 0) {
                memory.take(more);
            } else {
                memory.release(-more);
            }
        }
    }

    private final MemoryBudget memory;
    private final Residents residents;
    private final Routes routes;
    private final Shipments shipments;
    private final Map<String, AtomicLong> accounts = new ConcurrentHashMap<>();

    public MemoryHolders(MemoryBudget memory, Residents residents, Routes routes, Shipments shipments) {
        this.memory = memory;
        this.residents = residents;
        this.routes = routes;
        this.shipments = shipments;
    }

    public MemoryAccount account(String holder) {
        return new Account(memory, accounts.computeIfAbsent(holder, unused -> new AtomicLong()));
    }

    MemoryView view() {
        List<MemoryView.Holder> holders = new ArrayList<>();
        holders.add(new HolderRow("unconfirmed events", shipments.pendingBytes()));
        accounts.forEach((name, bytes) -> holders.add(new HolderRow(name, bytes.get())));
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

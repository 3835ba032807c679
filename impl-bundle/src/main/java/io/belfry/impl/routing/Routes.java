package io.belfry.impl.routing;

import static java.util.Objects.requireNonNull;

import io.belfry.dispatcher.internal.link.Link;
import io.belfry.dispatcher.internal.runtime.Complaints;
import io.belfry.impl.delivery.Resident;
import io.belfry.impl.delivery.Residents;
import io.belfry.impl.gossip.RegistryListener;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.model.internal.CompiledFilter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns changes of the registry into new routing tables. Publishers read the present one without a lock. */
public final class Routes implements RegistryListener {
    private final String self;
    private final Residents residents;
    private final Complaints complaints;
    private final Runnable onChange;

    private volatile RoutingTable table = RoutingTable.empty();

    // Under the registry's lock.
    private RoutingTable draft = table;
    private final List<Instance> removed = new ArrayList<>();

    /** Makes one. {@code onChange} runs under the registry's lock, after each new table is in place. */
    public Routes(String self, Residents residents, Complaints complaints, Runnable onChange) {
        this.self = self;
        this.residents = residents;
        this.complaints = complaints;
        this.onChange = onChange;
    }

    public RoutingTable table() {
        return table;
    }

    @Override
    public void added(String member, @Nullable Link link, SubscriptionEntry entry) {
        Resident resident = link == null ? requireNonNull(residents.get(entry.number())) : null;
        Instance instance = new Instance(member, entry, compile(member, entry), resident, link);
        GroupKey key = GroupKey.of(entry);
        Group group = draft.group(key);
        draft = draft.with(key, group == null ? Group.of(instance, self) : group.with(instance));
    }

    @Override
    public void removed(String member, SubscriptionEntry entry) {
        GroupKey key = GroupKey.of(entry);
        Group group = requireNonNull(draft.group(key));
        Instance instance = group.instances().stream()
                .filter(each -> each.member().equals(member) && each.entry().number() == entry.number())
                .findAny()
                .orElseThrow();
        draft = draft.with(key, group.without(instance));
        removed.add(instance);
    }

    @Override
    public void commit() {
        table = draft;
        removed.forEach(Instance::close);
        removed.clear();
        onChange.run();
    }

    /** Too many events are a smaller harm than lost ones, so a filter that only a later release knows passes all. */
    private @Nullable CompiledFilter compile(String member, SubscriptionEntry entry) {
        if (entry.filter().isEmpty()) {
            return null;
        }
        try {
            return CompiledFilter.compile(CompiledFilter.parse(entry.filter()));
        } catch (IllegalArgumentException e) {
            String id = SubscriptionEntry.idOf(member, entry.number());
            complaints.warn(
                    "filter " + id, "Subscription " + id + " gets this member's events unfiltered: " + e.getMessage());
            return null;
        }
    }
}

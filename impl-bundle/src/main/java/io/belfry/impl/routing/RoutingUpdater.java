package io.belfry.impl.routing;

import static java.util.Objects.requireNonNull;

import io.belfry.dispatcher.internal.link.MemberLink;
import io.belfry.impl.delivery.LocalInstance;
import io.belfry.impl.delivery.LocalInstances;
import io.belfry.impl.gossip.AbsentInstance;
import io.belfry.impl.gossip.Coverage;
import io.belfry.impl.gossip.RegistryListener;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.runtime.internal.RateLimitedLog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns changes of the registry into new routing tables. Publishers read the present one without a lock. */
public final class RoutingUpdater implements RegistryListener {
    private final String self;
    private final LocalInstances localInstances;
    private final RateLimitedLog warnings;
    private final Runnable onChange;

    private volatile Routing routing = new Routing(RoutingTable.empty(), RoutingTable.empty(), Coverage.COMPLETE);

    // Under the registry's lock.
    private RoutingTable draft = routing.present();
    private Coverage coverage = routing.coverage();
    private final AbsentInstances absent = new AbsentInstances();
    private final List<GroupInstance> removed = new ArrayList<>();

    /** Makes one. {@code onChange} runs under the registry's lock, after each new table is in place. */
    public RoutingUpdater(String self, LocalInstances localInstances, RateLimitedLog warnings, Runnable onChange) {
        this.self = self;
        this.localInstances = localInstances;
        this.warnings = warnings;
        this.onChange = onChange;
    }

    public RoutingTable table() {
        return routing.present();
    }

    public Routing routing() {
        return routing;
    }

    @Override
    public void added(String member, @Nullable MemberLink link, SubscriptionEntry entry) {
        LocalInstance localInstance = link == null ? requireNonNull(localInstances.get(entry.number())) : null;
        GroupInstance instance = new GroupInstance(member, entry, compile(member, entry), localInstance, link);
        GroupKey key = GroupKey.of(entry);
        Group group = draft.group(key);
        draft = draft.with(key, group == null ? Group.of(instance, self) : group.with(instance));
        absent.fill(instance);
    }

    @Override
    public void closed(String member, SubscriptionEntry entry, long since) {
        GroupInstance instance = remove(member, entry);
        absent.add(new AbsentInstance(member, entry, since, true), instance.filter(), draft);
    }

    @Override
    public void unsubscribed(String member, SubscriptionEntry entry) {
        remove(member, entry);
        GroupKey key = GroupKey.of(entry);
        if (draft.group(key) == null) {
            absent.removeClosed(key, instance -> true);
        }
    }

    @Override
    public boolean heardOf(AbsentInstance instance) {
        return absent.add(instance, compile(instance.member(), instance.entry()), draft);
    }

    @Override
    public void met(String member, long now) {
        for (GroupInstance heardOf :
                absent.removeIf(each -> !each.closed() && each.member().equals(member))) {
            absent.add(new AbsentInstance(member, heardOf.entry(), now, true), heardOf.filter(), draft);
        }
    }

    @Override
    public void expire(long closedBefore, long heardOfBefore) {
        absent.removeIf(each -> each.since() - (each.closed() ? closedBefore : heardOfBefore) <= 0);
    }

    @Override
    public List<AbsentInstance> absentInstances(Set<String> away, Set<String> atRisk, long now) {
        List<AbsentInstance> found = new ArrayList<>(absent.all());
        found.removeIf(each -> !each.closed() && !away.contains(each.member()));
        for (Group group : away.isEmpty() && atRisk.isEmpty() ? List.<Group>of() : draft.groups()) {
            Set<String> filters = new HashSet<>();
            for (GroupInstance instance : group.instances().stream()
                    .filter(GroupInstance::isOwedEvents)
                    .toList()) {
                String member = instance.member();
                if (away.contains(member)) {
                    found.add(new AbsentInstance(member, instance.entry(), now - instance.absentNanos(now), false));
                } else if (atRisk.contains(member)
                        && instance.policy().picks()
                        && filters.add(instance.entry().filter())) {
                    found.add(new AbsentInstance(member, instance.entry(), now, true));
                }
            }
        }
        return found;
    }

    @Override
    public void covers(Coverage now) {
        coverage = now;
    }

    @Override
    public void commit() {
        Routing next = new Routing(draft, absent.table(), coverage);
        if (!next.equals(routing)) {
            routing = next;
            removed.forEach(GroupInstance::close);
            removed.clear();
            onChange.run();
        }
    }

    private GroupInstance remove(String member, SubscriptionEntry entry) {
        GroupKey key = GroupKey.of(entry);
        Group group = requireNonNull(draft.group(key));
        GroupInstance instance = group.instanceOf(member, entry);
        draft = draft.with(key, group.without(instance));
        removed.add(instance);
        return instance;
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
            warnings.warn(
                    "filter " + id, "Subscription " + id + " gets this member's events unfiltered: " + e.getMessage());
            return null;
        }
    }
}

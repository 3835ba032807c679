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
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns changes of the registry into new routing tables. Publishers read the present one without a lock. */
public final class RoutingUpdater implements RegistryListener {
    private final String self;
    private final LocalInstances localInstances;
    private final RateLimitedLog warnings;
    private final Runnable onChange;
    private final GroupQueues queues;

    private volatile Routing routing = new Routing(RoutingTable.empty(), RoutingTable.empty(), Coverage.COMPLETE);

    // Under the registry's lock.
    private RoutingTable draft = routing.present();
    private Coverage coverage = routing.coverage();
    private final AbsentInstances absent = new AbsentInstances();
    private final List<GroupInstance> removed = new ArrayList<>();
    /** Instances with a successor, whose outlets stay open for the publishers that wait at them, each since its replacement. */
    private final Map<GroupInstance, Long> replaced = new LinkedHashMap<>();

    private final Set<GroupKey> touched = new LinkedHashSet<>();
    private Set<String> usable = Set.of();
    private Map<Long, List<String>> outbid = new LinkedHashMap<>();

    /** Makes one. {@code onChange} runs under the registry's lock, after each new table is in place. */
    public RoutingUpdater(
            String self,
            LocalInstances localInstances,
            GroupQueues queues,
            RateLimitedLog warnings,
            Runnable onChange) {
        this.queues = queues;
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

    public GroupQueues queues() {
        return queues;
    }

    @Override
    public void added(String member, @Nullable MemberLink link, SubscriptionEntry entry) {
        LocalInstance localInstance = link == null ? requireNonNull(localInstances.get(entry.number())) : null;
        GroupInstance instance = new GroupInstance(member, entry, compile(member, entry), localInstance, link);
        GroupKey key = GroupKey.of(entry);
        Group group = draft.group(key);
        Group larger = group == null ? Group.of(instance, self) : group.with(instance);
        queues.equip(larger, instance.policy());
        draft = draft.with(key, larger);
        touched.add(key);
        absent.fill(instance);
    }

    @Override
    public void closed(String member, SubscriptionEntry entry, long since) {
        GroupInstance instance = remove(member, entry);
        absent.add(new AbsentInstance(member, entry, since, true), instance.filter(), draft);
    }

    @Override
    public void unsubscribed(String member, SubscriptionEntry entry) {
        remove(member, entry).markUnsubscribed();
        GroupKey key = GroupKey.of(entry);
        if (draft.group(key) == null) {
            absent.removeClosed(key, instance -> true);
        }
    }

    @Override
    public void replaced(String member, SubscriptionEntry entry, long now) {
        GroupInstance instance = remove(member, entry);
        removed.remove(instance);
        replaced.put(instance, now);
    }

    @Override
    public void claimed(String member, SubscriptionEntry entry, String key, long stamp) {
        GroupKey group = GroupKey.of(entry);
        for (GroupInstance loser :
                queues.claim(group, requireNonNull(draft.group(group)).instanceOf(member, entry), key, stamp)) {
            outbid.computeIfAbsent(loser.entry().number(), unused -> new ArrayList<>())
                    .add(key);
        }
    }

    @Override
    public void released(String member, SubscriptionEntry entry, String key) {
        claimed(member, entry, key, 0);
    }

    @Override
    public boolean isClaimed(SubscriptionEntry entry, String key) {
        OwnerQueue queue = queues.ownersOf(GroupKey.of(entry));
        return queue != null && queue.isClaimed(key);
    }

    @Override
    public Map<Long, List<String>> takeOutbid() {
        if (outbid.isEmpty()) {
            return Map.of();
        }
        Map<Long, List<String>> taken = outbid;
        outbid = new LinkedHashMap<>();
        return taken;
    }

    @Override
    public void reaches(String member, boolean isUsable) {
        Set<String> next = new HashSet<>(usable);
        if (isUsable) {
            next.add(member);
        } else {
            next.remove(member);
        }
        usable = Set.copyOf(next);
        queues.keys().stream()
                .filter(key -> draft.instancesOf(key)
                        .anyMatch(instance -> instance.member().equals(member)))
                .forEach(touched::add);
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
        replaced.entrySet().removeIf(each -> {
            boolean over = each.getValue() - closedBefore <= 0;
            if (over) {
                each.getKey().close();
            }
            return over;
        });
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
        touched.forEach(key -> queues.follow(key, draft.group(key), usable));
        touched.clear();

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
        touched.add(key);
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

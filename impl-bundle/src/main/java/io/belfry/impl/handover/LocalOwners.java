package io.belfry.impl.handover;

import io.belfry.impl.delivery.Inbox;
import io.belfry.impl.internal.ClusterState;
import io.belfry.impl.internal.LeaseStore;
import io.belfry.impl.internal.OwnerListeners;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.OwnerQueue;
import io.belfry.impl.routing.Policy;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This member's instances under the policies with owners. Safe for any thread. */
public final class LocalOwners {
    private final HandoverContext context;
    private final Map<GroupKey, Map<Long, KeyedOwner>> byGroup = new ConcurrentHashMap<>();
    private final LeaseHolder.Source leases;
    private volatile @Nullable LeaseStore store;

    /** Since when each exclusive group with an instance here has had no active one. */
    private final Map<GroupKey, Long> inactiveSince = new ConcurrentHashMap<>();

    LocalOwners(HandoverContext context, long incarnation) {
        this.context = context;
        AtomicLong attempts = new AtomicLong();
        this.leases = new LeaseHolder.Source() {
            @Override
            public @Nullable LeaseStore store() {
                return store;
            }

            @Override
            public UUID newHolder() {
                return new UUID(incarnation, attempts.incrementAndGet());
            }
        };
    }

    /** Takes storage's leases as it starts, and null as it stops. */
    public void useLeases(@Nullable LeaseStore next) {
        store = next;
    }

    /** Throws an {@link IllegalStateException} if this container or another member lacks what a policy needs. */
    public void check(Policy policy) {
        if (policy.kind() == Policy.Kind.EXCLUSIVE
                && store == null
                && !context.registry().expectsStorage()) {
            throw new IllegalStateException(
                    "The policy exclusive keeps its lease in the shard, and this member has no storage. Install the feature belfry-data, or use singleton.");
        }
        if (policy.followsClaims()) {
            context.registry().statuses().forEach((member, status) -> {
                if (status.level() < ClusterState.LEVEL) {
                    throw new IllegalStateException("Member " + member
                            + " runs a release that does not know the policy " + policy.word() + ". Upgrade it first.");
                }
            });
        }
    }

    /** Adds an instance, before the registry has it. */
    public KeyedOwner add(GroupKey group, long number, Policy policy, Inbox inbox, OwnerListeners listeners) {
        KeyedOwner owner = new KeyedOwner(context, group, number, policy, inbox, listeners, leases);
        byGroup.compute(group, (unused, known) -> {
            Map<Long, KeyedOwner> owners = known == null ? new ConcurrentHashMap<>() : known;
            owners.put(number, owner);
            return owners;
        });
        return owner;
    }

    public @Nullable KeyedOwner get(GroupKey group, long number) {
        return byGroup.getOrDefault(group, Map.of()).get(number);
    }

    /** No instance hears of a handover any more, as in a process that was killed. */
    public void silence() {
        byGroup.keySet().forEach(group -> of(group).forEach(KeyedOwner::silence));
    }

    /** A member has become unreachable, or has restarted. Call it before the handovers hear of that. */
    public void onMemberLost() {
        byGroup.keySet().forEach(group -> of(group).forEach(KeyedOwner::onMemberLost));
    }

    Collection<KeyedOwner> of(GroupKey group) {
        return byGroup.getOrDefault(group, Map.of()).values();
    }

    /** Leaves out those that have closed and finished. */
    List<KeyedOwner> find(GroupKey group, List<Long> numbers) {
        return numbers.stream()
                .flatMap(number -> Stream.ofNullable(get(group, number)))
                .toList();
    }

    /** As {@link KeyedOwner#checkBlocked}, by number. */
    List<Long> blockedIn(GroupKey group) {
        return of(group).stream()
                .filter(KeyedOwner::checkBlocked)
                .map(KeyedOwner::number)
                .toList();
    }

    Optional<GroupHandover.Wait> leaseWaitOf(GroupKey group) {
        String trouble = of(group).stream()
                .flatMap(owner -> Stream.ofNullable(owner.lease()))
                .map(LeaseHolder::trouble)
                .filter(cause -> !cause.isEmpty())
                .findFirst()
                .map(cause -> " (" + cause + ")")
                .orElse("");
        return Optional.ofNullable(inactiveSince.get(group))
                .map(since -> new GroupHandover.Wait("an instance to get its lease" + trouble, since));
    }

    void tick() {
        inactiveSince.keySet().retainAll(byGroup.keySet());
        byGroup.forEach((group, owners) -> {
            if (owners.values().removeIf(owner -> !owner.tick())) {
                byGroup.computeIfPresent(group, (unused, left) -> left.isEmpty() ? null : left);
            }
            OwnerQueue queue = context.routes().queues().ownersOf(group);
            if (queue != null
                    && queue.current().policy().kind() == Policy.Kind.EXCLUSIVE
                    && queue.current().claimerOf(Policy.LEASE_KEY) == null) {
                inactiveSince.putIfAbsent(group, context.now());
            } else {
                inactiveSince.remove(group);
            }
        });
    }
}

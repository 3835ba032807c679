package io.belfry.impl.routing;

import static java.util.Objects.requireNonNull;

import io.belfry.model.internal.BrokerEvent;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who owns the events of a group, given one set of instances and of reachable members. Immutable, but for the claims,
 * which all of a group's ownerships share. Safe for any thread.
 */
public final class Ownership {
    /** Why an event has no owner. */
    public enum Lack {
        /** No reachable instance wants it, or none did when its owner was looked for. */
        ABSENT,
        /** No reachable instance has claimed its key. */
        UNCLAIMED,
        /** The filter of the instance that has claimed its key keeps it out. */
        FILTERED
    }

    private static final Policy NO_POLICY = Policy.of("all", false);

    private final @Nullable Group group;
    private final Policy policy;
    private final Set<String> usable;
    private final ClaimTable claims;

    /** Made when first needed, so that a change of the group does not cost in proportion to its size. */
    private volatile GroupInstance @Nullable [] reachable;

    /** Makes one for a group, or for none, whose instances are reachable if they are local or on a {@code usable} member. */
    Ownership(@Nullable Group group, Set<String> usable, ClaimTable claims) {
        this.group = group;
        this.policy = group == null ? NO_POLICY : group.policy();
        this.usable = usable;
        this.claims = claims;
    }

    public Policy policy() {
        return policy;
    }

    /** The reachable instances, oldest first. */
    public List<GroupInstance> instances() {
        return Collections.unmodifiableList(Arrays.asList(reachable()));
    }

    /** If the group has changed to a policy without owners, events that still wait go to its oldest instance. */
    public @Nullable GroupInstance ownerOf(BrokerEvent event) {
        if (policy.kind() == Policy.Kind.BY_KEY) {
            GroupInstance[] among = wanting(event);
            if (among.length < 2) {
                return among.length == 0 ? null : among[0];
            }
            return Rendezvous.winner(requireNonNull(policy.key()).hash(event), among);
        }
        String key = policy.followsClaims() ? policy.claimKey(event) : null;
        if (key != null) {
            GroupInstance claimer = claimerOf(key);
            return claimer != null && claimer.wants(event) ? claimer : null;
        }
        // A data change without a key cannot be dropped, and would hold up its group for good.
        return policy.followsClaims() && !requireNonNull(group).key().data() ? null : firstWanting(event);
    }

    /** Whether the filter of some reachable instance passes an event. */
    public boolean isWanted(BrokerEvent event) {
        return firstWanting(event) != null;
    }

    /** For an event that has no owner. */
    public Lack lackOf(BrokerEvent event) {
        if (!policy.followsClaims() || !isWanted(event)) {
            return Lack.ABSENT;
        }
        GroupInstance claimer = claimerOf(policy.claimKey(event));
        if (claimer == null) {
            return Lack.UNCLAIMED;
        }
        return claimer.wants(event) ? Lack.ABSENT : Lack.FILTERED;
    }

    /** The instance whose claim of a key has won, if it is reachable. */
    public @Nullable GroupInstance claimerOf(@Nullable String key) {
        ClaimTable.Claim claim = claims.winnerOf(key);
        return claim != null && reaches(claim.instance()) ? claim.instance() : null;
    }

    /**
     * The keys of an instance on this member, whatever the filters; a singleton has all of them. It has none unless the
     * group follows its own policy.
     */
    public @Nullable HashRange rangeOf(long number) {
        GroupInstance[] all = reachable();
        for (int i = 0; i < all.length; i++) {
            GroupInstance instance = all[i];
            if (instance.isLocal()
                    && instance.entry().number() == number
                    && instance.policy().word().equals(policy.word())) {
                if (policy.kind() == Policy.Kind.BY_KEY) {
                    return new HashRange(
                            instance.seed(),
                            Stream.of(all)
                                    .mapToLong(GroupInstance::seed)
                                    .sorted()
                                    .toArray());
                }
                return i == 0 ? new HashRange(instance.seed(), new long[0]) : null;
            }
        }
        return null;
    }

    /** Those of its instances that may own less under a later ownership. */
    List<GroupInstance> losersTo(Ownership later) {
        List<GroupInstance> before = instances();
        if (!policy.word().equals(later.policy.word())) {
            return before;
        }
        Set<GroupInstance> old = Set.copyOf(before);
        List<GroupInstance> now = later.instances();
        Set<GroupInstance> safe = new HashSet<>();
        for (GroupInstance instance : now) {
            if (old.contains(instance)) {
                safe.add(instance);
            } else if (policy.kind() == Policy.Kind.BY_KEY) {
                return before;
            } else if (policy.kind() == Policy.Kind.SINGLETON) {
                break;
            }
        }
        return before.stream().filter(instance -> !safe.contains(instance)).toList();
    }

    private boolean reaches(GroupInstance instance) {
        return instance.isLocal() || usable.contains(instance.member());
    }

    private @Nullable GroupInstance firstWanting(BrokerEvent event) {
        for (GroupInstance instance : reachable()) {
            if (instance.wants(event)) {
                return instance;
            }
        }
        return null;
    }

    /** In the usual case that is all of them, and nothing is allocated. */
    private GroupInstance[] wanting(BrokerEvent event) {
        GroupInstance[] all = reachable();
        for (int i = 0; i < all.length; i++) {
            if (!all[i].wants(event)) {
                return Stream.concat(
                                Arrays.stream(all, 0, i),
                                Arrays.stream(all, i + 1, all.length).filter(each -> each.wants(event)))
                        .toArray(GroupInstance[]::new);
            }
        }
        return all;
    }

    private GroupInstance[] reachable() {
        GroupInstance[] known = reachable;
        if (known == null) {
            known = Stream.ofNullable(group)
                    .flatMap(present -> present.instances().stream())
                    .filter(this::reaches)
                    .toArray(GroupInstance[]::new);
            reachable = known;
        }
        return known;
    }
}

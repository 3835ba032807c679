package io.belfry.impl.routing;

import static java.util.Objects.requireNonNull;

import io.belfry.impl.delivery.LocalInstance;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.model.internal.BrokerEvent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/** The instances of one group, and the choice among them. Immutable but for what it shares with its later forms. */
public final class Group {
    private static final GroupInstance[] NONE = {};

    /** Orders instances from the oldest. An instance may appear twice: as closed, and as another member reported it. */
    private record Age(long since, String member, long number, boolean vacant) {
        static final Comparator<Age> ORDER = Comparator.comparingLong(Age::since)
                .thenComparing(Age::member)
                .thenComparingLong(Age::number)
                .thenComparing(Age::vacant);

        static Age of(GroupInstance instance) {
            return new Age(
                    instance.entry().since(),
                    instance.member(),
                    instance.entry().number(),
                    instance.isVacant());
        }
    }

    /** What all the forms of one group have in common, as its instances come and go. */
    static final class Shared {
        final AtomicInteger turn = new AtomicInteger();
        volatile @Nullable OwnerQueue owners;
        volatile @Nullable LeastLoadedQueue leastLoaded;
    }

    private final GroupKey key;
    private final TreePMap<Age, GroupInstance> byAge;

    /** How many of its instances match each type. */
    private final PMap<String, Integer> types;

    private final Policy policy;
    private final Shared shared;
    private final long publisherSeed;

    /** Made when an event first needs it, so that a change of the group does not cost in proportion to its size. */
    private volatile GroupInstance @Nullable [] pool;

    /** Whether all have the same filter, so that an event can wait for any of them. Set before {@link #pool}. */
    private boolean oneFilter;

    private Group(
            GroupKey key,
            TreePMap<Age, GroupInstance> byAge,
            PMap<String, Integer> types,
            Shared shared,
            long publisherSeed) {
        this.key = key;
        this.byAge = byAge;
        this.types = types;
        this.policy = oldest().policy();
        this.shared = shared;
        this.publisherSeed = publisherSeed;
    }

    static Group of(GroupInstance first, String self) {
        return new Group(
                GroupKey.of(first.entry()),
                TreePMap.singleton(Age.ORDER, Age.of(first), first),
                count(HashTreePMap.empty(), first, 1),
                new Shared(),
                Rendezvous.seed(self, -1));
    }

    Group with(GroupInstance instance) {
        return new Group(key, byAge.plus(Age.of(instance), instance), count(types, instance, 1), shared, publisherSeed);
    }

    /** Returns null if that was the last. */
    @Nullable
    Group without(GroupInstance instance) {
        TreePMap<Age, GroupInstance> rest = byAge.minus(Age.of(instance));
        return rest.isEmpty() ? null : new Group(key, rest, count(types, instance, -1), shared, publisherSeed);
    }

    /** The instance that an entry of the registry stands for. */
    GroupInstance instanceOf(String member, SubscriptionEntry entry) {
        return requireNonNull(byAge.get(new Age(entry.since(), member, entry.number(), false)));
    }

    public GroupKey key() {
        return key;
    }

    /** Oldest first. */
    public Collection<GroupInstance> instances() {
        return byAge.values();
    }

    public Collection<GroupInstance> newestFirst() {
        return byAge.descendingMap().values();
    }

    GroupInstance oldest() {
        return byAge.firstEntry().getValue();
    }

    /** The oldest instance's. */
    public Policy policy() {
        return policy;
    }

    /** The instances that an event published here can reach under the policy, oldest first. */
    GroupInstance[] pool() {
        GroupInstance[] known = pool;
        if (known == null) {
            known = instances().stream()
                    .filter(instance -> policy.kind() != Policy.Kind.LOCAL || instance.isLocal())
                    .toArray(GroupInstance[]::new);
            oneFilter = Stream.of(known)
                    .allMatch(instance ->
                            instance.entry().filter().equals(oldest().entry().filter()));
            pool = known;
        }
        return known;
    }

    Set<String> types() {
        return key.data() ? Set.of() : types.keySet();
    }

    Shared shared() {
        return shared;
    }

    /** Applies the filters and the policy. */
    public void choose(BrokerEvent event, Choice choice) {
        choose(event, pool(), choice);
    }

    /** Applies the filters and the policy to {@code among}, the only instances of the {@link #pool()} whose filters can pass. */
    void choose(BrokerEvent event, GroupInstance[] among, Choice choice) {
        OwnerQueue owners = policy.hasOwners() && !choice.standsIn() ? requireNonNull(shared.owners) : null;
        if (owners != null && owners.route(this, event, choice)) {
            return;
        }
        GroupInstance[] open = candidates(event, among, choice);
        if (open.length == 0) {
            return;
        }
        if (owners != null) {
            switch (owners.current().lackOf(event)) {
                case FILTERED -> choice.filtered(1);
                case UNCLAIMED -> choice.unclaimed(this, open[0], owners);
                // The instances have changed this moment.
                case ABSENT -> choice.hold(this, open[0], owners);
            }
        } else if (policy.kind() == Policy.Kind.LEAST_LOADED
                && choice.mayWait()
                && (oneFilter || requireNonNull(shared.leastLoaded).isHolding())) {
            requireNonNull(shared.leastLoaded).route(this, open, nextTurn(open.length, choice), choice);
        } else if (!policy.picks()) {
            for (GroupInstance instance : open) {
                choice.take(this, instance, false);
            }
        } else if (policy.kind() == Policy.Kind.CUSTOM) {
            chooseByApplication(event, open, choice);
        } else {
            choice.take(this, pick(event, open, choice), false);
        }
    }

    /** Like {@link #choose(BrokerEvent, Choice)}, but if this is a binding, that of another member gets the event. */
    void chooseWithDeputy(BrokerEvent event, String deputy, Choice choice) {
        if (instances().stream().noneMatch(instance -> instance.entry().role() == SubscriptionEntry.Role.BINDING)) {
            choose(event, choice);
            return;
        }
        instances().stream()
                .filter(instance -> instance.member().equals(deputy) && instance.wants(event))
                .forEach(instance -> choice.take(this, instance, false));
    }

    /** Applies the filters and a selector of this member's, for an event that another member has sent to its relay. */
    public void chooseAsRelay(
            BrokerEvent event, GroupInstance relay, LocalInstance.OwnSelector selector, Choice choice) {
        GroupInstance[] open = candidates(event, pool(), choice);
        if (open.length > 0) {
            CustomSelection.run(this, relay, selector, event, open, choice);
        }
    }

    /** The reachable instances whose filter passes. In the usual case that is all of them, and nothing is allocated. */
    private GroupInstance[] candidates(BrokerEvent event, GroupInstance[] among, Choice choice) {
        List<GroupInstance> open = null;
        List<GroupInstance> away = null;
        for (int i = 0; i < among.length; i++) {
            GroupInstance instance = among[i];
            boolean wanted = choice.considers(instance) && instance.wants(event);
            if (wanted && instance.isReachable()) {
                if (open != null) {
                    open.add(instance);
                }
                continue;
            }
            if (open == null) {
                open = new ArrayList<>(Arrays.asList(among).subList(0, i));
            }
            if (wanted) {
                away = away == null ? new ArrayList<>() : away;
                away.add(instance);
            } else {
                choice.filtered(1);
            }
        }
        if (open == null) {
            return among;
        }
        if (away != null && (open.isEmpty() || !policy.picks())) {
            miss(event, away.toArray(NONE), choice);
        }
        return open.toArray(NONE);
    }

    private void miss(BrokerEvent event, GroupInstance[] away, Choice choice) {
        if (policy.picks()) {
            GroupInstance instance = pick(event, away, choice);
            choice.miss(this, instance, isCustom(policy) && isCustom(instance.policy()));
        } else {
            for (GroupInstance instance : away) {
                choice.miss(this, instance, false);
            }
        }
    }

    private void chooseByApplication(BrokerEvent event, GroupInstance[] open, Choice choice) {
        for (GroupInstance instance : pool()) {
            LocalInstance.OwnSelector selector = instance.selector();
            if (selector != null) {
                CustomSelection.run(this, instance, selector, event, open, choice);
                return;
            }
        }
        for (GroupInstance instance : pool()) {
            if (!instance.isLocal()
                    && isCustom(instance.policy())
                    && instance.isReachable()
                    && choice.considers(instance)) {
                choice.take(this, instance, true);
                return;
            }
        }
        // An upgrade is under way, and no instance that has the selector can be reached.
        choice.take(this, open[0], false);
    }

    private GroupInstance pick(BrokerEvent event, GroupInstance[] among, Choice choice) {
        if (among.length == 1) {
            return among[0];
        }
        return switch (policy.kind()) {
            case ONE -> nearest(among);
            case ROUND_ROBIN -> among[nextTurn(among.length, choice)];
            case LEAST_LOADED -> LeastLoadedQueue.leastLoaded(among, nextTurn(among.length, choice));
            case BY_KEY -> Rendezvous.winner(requireNonNull(policy.key()).hash(event), among);
            case OWNER, SINGLETON, EXCLUSIVE, CUSTOM, LOCAL, ALL, LEADER -> among[0];
        };
    }

    private int nextTurn(int among, Choice choice) {
        return Math.floorMod(choice.takesTurn() ? shared.turn.getAndIncrement() : shared.turn.get(), among);
    }

    /** Prefers a local instance. Otherwise each publishing member keeps to one instance, and different members spread out. */
    private GroupInstance nearest(GroupInstance[] among) {
        for (GroupInstance instance : among) {
            if (instance.isLocal()) {
                return instance;
            }
        }
        return Rendezvous.winner(publisherSeed, among);
    }

    private static boolean isCustom(Policy policy) {
        return policy.kind() == Policy.Kind.CUSTOM;
    }

    private static PMap<String, Integer> count(PMap<String, Integer> types, GroupInstance instance, int change) {
        PMap<String, Integer> counts = types;
        for (String type : instance.entry().types()) {
            int count = counts.getOrDefault(type, 0) + change;
            counts = count == 0 ? counts.minus(type) : counts.plus(type, count);
        }
        return counts;
    }
}

package io.belfry.impl.routing;

import io.belfry.impl.delivery.Subscription;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.FilterIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The groups that match one kind of event. Safe for any thread. */
public final class EventRoute {
    /** With fewer filters, trying each is as quick as looking them up. */
    private static final int MIN_INDEXED = 4;

    /** Building an index costs about this many passes over all filters, and the next change of the registry discards it. */
    private static final int PASSES_BEFORE_INDEX = 16;

    /** Every instance that an event published here can reach, in the order of the groups, and the group of each. */
    private record Indexed(List<GroupInstance> instances, List<Group> groups, FilterIndex index) {}

    private final Group[] groups;
    private final boolean worthAnIndex;
    private final AtomicInteger passes = new AtomicInteger();
    private final Subscription @Nullable [] batchAudience;
    private volatile @Nullable Indexed indexed;

    EventRoute(Group[] groups) {
        this.groups = groups;
        worthAnIndex = Stream.of(groups)
                        .flatMap(EventRoute::poolOf)
                        .filter(instance -> instance.filter() != null)
                        .limit(MIN_INDEXED)
                        .count()
                == MIN_INDEXED;
        batchAudience = batchAudienceOf(groups);
    }

    /** The subscriptions that get every such event, if those are all there are, and they can read one batch. Not to be changed. */
    public Subscription @Nullable [] batchAudience() {
        return batchAudience;
    }

    /** Each once, by name and type. */
    public List<Group> groups() {
        return List.of(groups);
    }

    public boolean isEmpty() {
        return groups.length == 0;
    }

    /** Applies each group's filters and policy. */
    public void choose(BrokerEvent event, Choice choice) {
        Indexed known = worthAnIndex ? indexed() : null;
        if (known == null) {
            for (Group group : groups) {
                group.choose(event, choice);
            }
            return;
        }
        int[] places = known.index().candidates(event);
        choice.filtered(known.instances().size() - places.length);
        int from = 0;
        while (from < places.length) {
            Group group = known.groups().get(places[from]);
            int to = from + 1;
            while (to < places.length && known.groups().get(places[to]).equals(group)) {
                to++;
            }
            GroupInstance[] among = new GroupInstance[to - from];
            for (int i = 0; i < among.length; i++) {
                among[i] = known.instances().get(places[from + i]);
            }
            group.choose(event, among, choice);
            from = to;
        }
    }

    private @Nullable Indexed indexed() {
        Indexed known = indexed;
        if (known == null && passes.incrementAndGet() == PASSES_BEFORE_INDEX) {
            List<GroupInstance> instances =
                    Stream.of(groups).flatMap(EventRoute::poolOf).toList();
            List<@Nullable CompiledFilter> filters = new ArrayList<>(instances.size());
            instances.forEach(instance -> filters.add(instance.filter()));
            known = new Indexed(
                    instances,
                    Stream.of(groups)
                            .flatMap(group -> poolOf(group).map(instance -> group))
                            .toList(),
                    new FilterIndex(filters));
            indexed = known;
        }
        return known;
    }

    private static Subscription @Nullable [] batchAudienceOf(Group[] groups) {
        List<Subscription> audience = new ArrayList<>();
        for (Group group : groups) {
            for (GroupInstance instance : group.pool()) {
                Subscription local = instance.localSubscription();
                if (local == null || group.policy().picks() || instance.filter() != null) {
                    return null;
                }
                audience.add(local);
            }
        }
        return audience.isEmpty() || !Subscription.canShareBatches(audience)
                ? null
                : audience.toArray(Subscription[]::new);
    }

    private static Stream<GroupInstance> poolOf(Group group) {
        return Stream.of(group.pool());
    }
}

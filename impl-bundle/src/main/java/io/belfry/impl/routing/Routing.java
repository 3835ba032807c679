package io.belfry.impl.routing;

import io.belfry.impl.gossip.Coverage;
import io.belfry.model.internal.BrokerEvent;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that this member knows, at one moment, of who wants events. Immutable.
 *
 * @param present the instances in the registry, reachable or not
 * @param absent the instances that are owed at-least-once events and are in no bucket
 */
public record Routing(RoutingTable present, RoutingTable absent, Coverage coverage) {
    /** Applies each group's filters and policy. */
    public void choose(BrokerEvent event, Choice choice) {
        choose(present.route(event.kind()), event, choice);
    }

    /** The same, for a caller that has looked the event's route up. */
    public void choose(EventRoute route, BrokerEvent event, Choice choice) {
        if (coverage.deputy().isEmpty()) {
            route.choose(event, choice);
        } else {
            route.groups().forEach(group -> group.chooseWithDeputy(event, coverage.deputy(), choice));
        }
    }

    /** The same for one group. */
    public void choose(Group group, BrokerEvent event, Choice choice) {
        if (coverage.deputy().isEmpty()) {
            group.choose(event, choice);
        } else {
            group.chooseWithDeputy(event, coverage.deputy(), choice);
        }
    }

    /** The instances of a group, present or absent, whose filter an event passes. */
    public Stream<GroupInstance> wanting(GroupKey key, BrokerEvent event) {
        return Stream.concat(present.instancesOf(key), absent.instancesOf(key))
                .filter(instance -> instance.wants(event));
    }

    /** The last instance to go of each sharing group that has no reachable one, by name and type. */
    public List<GroupInstance> lastOfAbsentGroups(long now) {
        return Stream.concat(present.groups().stream(), absent.groups().stream())
                .filter(group -> group.policy().picks() && group.oldest().isOwedEvents())
                .map(Group::key)
                .distinct()
                .sorted()
                .filter(key -> present.instancesOf(key).noneMatch(GroupInstance::isReachable))
                .map(key -> Stream.concat(present.instancesOf(key), absent.instancesOf(key))
                        .min(Comparator.comparingLong(instance -> instance.absentNanos(now)))
                        .orElseThrow())
                .toList();
    }
}

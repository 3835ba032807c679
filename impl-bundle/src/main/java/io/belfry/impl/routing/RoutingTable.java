package io.belfry.impl.routing;

import io.belfry.model.internal.EventKind;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * An immutable snapshot of every group, by the types that it matches. Successive tables share structure, so neither a
 * change nor a look-up costs in proportion to the subscriptions to other types.
 */
public final class RoutingTable {
    private static final int MAX_ROUTES = 16_384;

    private final PMap<GroupKey, Group> groups;
    private final PMap<String, PMap<GroupKey, Group>> byType;

    /** How many of the keys of {@link #byType} are prefixes of each length. */
    private final PMap<Integer, Integer> prefixLengths;

    private final Map<EventKind, EventRoute> routes = new ConcurrentHashMap<>();

    private RoutingTable(
            PMap<GroupKey, Group> groups,
            PMap<String, PMap<GroupKey, Group>> byType,
            PMap<Integer, Integer> prefixLengths) {
        this.groups = groups;
        this.byType = byType;
        this.prefixLengths = prefixLengths;
    }

    static RoutingTable empty() {
        return new RoutingTable(HashTreePMap.empty(), HashTreePMap.empty(), HashTreePMap.empty());
    }

    /** The groups that match a kind of event. */
    public EventRoute route(EventKind kind) {
        EventRoute route = routes.get(kind);
        if (route == null) {
            if (routes.size() >= MAX_ROUTES) {
                routes.clear();
            }
            route = new EventRoute(find(kind));
            routes.put(kind, route);
        }
        return route;
    }

    public @Nullable Group group(GroupKey key) {
        return groups.get(key);
    }

    /** Oldest first. */
    public Stream<GroupInstance> instancesOf(GroupKey key) {
        return Stream.ofNullable(group(key)).flatMap(group -> group.instances().stream());
    }

    public boolean isEmpty() {
        return groups.isEmpty();
    }

    /** Every group, by name and type. */
    public List<Group> groups() {
        return groups.values().stream().sorted(Comparator.comparing(Group::key)).toList();
    }

    /** Puts a group in the place of the one with its key; null removes that. */
    RoutingTable with(GroupKey key, @Nullable Group group) {
        Group before = groups.get(key);
        Set<String> types = group == null ? Set.of() : group.types();
        Set<String> touched = new HashSet<>(types);
        if (before != null) {
            touched.addAll(before.types());
        }
        PMap<String, PMap<GroupKey, Group>> index = byType;
        PMap<Integer, Integer> lengths = prefixLengths;
        for (String type : touched) {
            PMap<GroupKey, Group> old = index.getOrDefault(type, HashTreePMap.empty());
            PMap<GroupKey, Group> now = group != null && types.contains(type) ? old.plus(key, group) : old.minus(key);
            index = now.isEmpty() ? index.minus(type) : index.plus(type, now);
            if (type.endsWith("*") && old.isEmpty() != now.isEmpty()) {
                int length = type.length() - 1;
                int count = lengths.getOrDefault(length, 0) + (now.isEmpty() ? -1 : 1);
                lengths = count == 0 ? lengths.minus(length) : lengths.plus(length, count);
            }
        }
        return new RoutingTable(group == null ? groups.minus(key) : groups.plus(key, group), index, lengths);
    }

    private Group[] find(EventKind kind) {
        Map<GroupKey, Group> found = new TreeMap<>();
        for (String name : kind.names()) {
            found.putAll(byType.getOrDefault(name, HashTreePMap.empty()));
            for (int length : prefixLengths.keySet()) {
                if (length <= name.length()) {
                    found.putAll(byType.getOrDefault(name.substring(0, length) + "*", HashTreePMap.empty()));
                }
            }
        }
        return found.values().toArray(Group[]::new);
    }
}

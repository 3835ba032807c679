package io.belfry.impl.routing;

import static java.util.Objects.requireNonNull;

import io.belfry.impl.gossip.AbsentInstance;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.model.internal.CompiledFilter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The instances that are owed at-least-once events and are in no bucket: those of sharing groups that have just closed,
 * and those that another member has told of. The registry locks it.
 */
final class AbsentInstances {
    private static final int MAX_INSTANCES = 16_384;
    private static final int MAX_CHARS = 4 << 20;

    /** In the order of their coming. */
    private final Map<GroupInstance, AbsentInstance> all = new LinkedHashMap<>();

    private RoutingTable table = RoutingTable.empty();
    private long chars;

    RoutingTable table() {
        return table;
    }

    Collection<AbsentInstance> all() {
        return all.values();
    }

    /**
     * Adds one, unless nobody needs to wait for it. At the limit the oldest closed ones end early; returns false if that
     * makes no room.
     */
    boolean add(AbsentInstance absent, @Nullable CompiledFilter filter, RoutingTable present) {
        GroupInstance instance = new GroupInstance(absent, filter);
        GroupKey key = GroupKey.of(absent.entry());
        if (!instance.isOwedEvents()
                || (absent.closed()
                        && (!instance.policy().picks()
                                || present.instancesOf(key)
                                        .anyMatch(live -> live.isReachable() && live.covers(absent.entry()))))) {
            return true;
        }
        Optional<GroupInstance> twin =
                table.instancesOf(key).filter(other -> isTwin(instance, other)).findAny();
        if (twin.isPresent() && requireNonNull(all.get(twin.get())).since() - absent.since() >= 0) {
            return true;
        }
        twin.ifPresent(this::remove);
        while (all.size() >= MAX_INSTANCES || chars >= MAX_CHARS) {
            Optional<GroupInstance> oldest =
                    all.keySet().stream().filter(GroupInstance::isVacant).findFirst();
            if (oldest.isEmpty()) {
                return false;
            }
            remove(oldest.get());
        }
        Group group = table.group(key);
        table = table.with(key, group == null ? Group.of(instance, "") : group.with(instance));
        all.put(instance, absent);
        chars += charsOf(absent.entry());
        return true;
    }

    /** Removes the closed instances that a new one replaces: it must be reachable, and take all the events that they took. */
    void fill(GroupInstance joined) {
        removeClosed(GroupKey.of(joined.entry()), closed -> joined.isReachable() && joined.covers(closed.entry()));
    }

    void removeClosed(GroupKey key, Predicate<GroupInstance> which) {
        table.instancesOf(key).filter(GroupInstance::isVacant).filter(which).forEach(this::remove);
    }

    /** Removes those that the test picks, and returns them. */
    List<GroupInstance> removeIf(Predicate<AbsentInstance> which) {
        List<GroupInstance> gone = all.entrySet().stream()
                .filter(each -> which.test(each.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        gone.forEach(this::remove);
        return gone;
    }

    private void remove(GroupInstance instance) {
        GroupKey key = GroupKey.of(instance.entry());
        table = table.with(key, requireNonNull(table.group(key)).without(instance));
        all.remove(instance);
        chars -= charsOf(instance.entry());
    }

    private static boolean isTwin(GroupInstance one, GroupInstance other) {
        return one.isVacant()
                ? other.isVacant() && one.entry().filter().equals(other.entry().filter())
                : !other.isVacant() && one.id().equals(other.id());
    }

    private static int charsOf(SubscriptionEntry entry) {
        return entry.group().length()
                + entry.filter().length()
                + entry.types().stream().mapToInt(String::length).sum();
    }
}

package io.belfry.impl.gossip;

import io.belfry.impl.settings.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps what this member has yet to learn about who listens, and since when. The registry locks it. */
final class CoverageTracker {
    private record Gap(long since, String cause) {}

    /** The members whose subscriptions are not known, each with the time since when. */
    private final Map<String, Long> unknown = new TreeMap<>();

    /** Those of them that another member can reach. */
    private final Set<String> running = new HashSet<>();

    private List<String> others = List.of();
    private @Nullable String refusedSettings;
    private @Nullable Long detachedSince;
    private @Nullable Long unboundSince;

    /** Sets the other members. Only the first list counts as unknown: a member added later has no subscription that had spread. */
    void list(List<String> listed, long now) {
        if (others.isEmpty()) {
            listed.forEach(member -> unknown.put(member, now));
        }
        others = listed;
        unknown.keySet().retainAll(listed);
        running.retainAll(listed);
    }

    /** Records why the settings were refused, or null. Without settings, this member does not know whether it has a cluster. */
    void refuseSettings(@Nullable String cause) {
        refusedSettings = cause;
    }

    List<String> unknown() {
        return List.copyOf(unknown.keySet());
    }

    boolean isUnknown(String member) {
        return unknown.containsKey(member);
    }

    boolean hasUnknown() {
        return !unknown.isEmpty();
    }

    void know(String member) {
        unknown.remove(member);
        running.remove(member);
    }

    void lose(String member, long now) {
        if (others.contains(member)) {
            unknown.putIfAbsent(member, now);
        }
    }

    void seenRunning(String member) {
        if (isUnknown(member)) {
            running.add(member);
        }
    }

    /**
     * Works out how complete this member's knowledge of subscriptions is now.
     *
     * @param attached whether a provider is in use
     * @param reachable how many other members are reachable
     */
    Coverage judge(long now, Settings settings, boolean attached, long reachable, BindingDeputy deputy) {
        if (refusedSettings != null) {
            return new Coverage(Coverage.State.INCOMPLETE, refusedSettings, List.of(), "", 0, false);
        }
        long limit = settings.absenceLimit().toNanos();
        detachedSince = since(!attached && !others.isEmpty(), detachedSince, now);
        unboundSince = since(deputy.isUnbound(), unboundSince, now);
        unknown().stream()
                .filter(member -> now - unknown.getOrDefault(member, now)
                        > Math.max(limit, settings.memberGrace().toNanos()))
                .forEach(this::know);
        List<Gap> gaps = new ArrayList<>(0);
        List<String> unmet = new ArrayList<>(0);
        if (detachedSince != null) {
            gaps.add(new Gap(detachedSince, "This member is not connected to its cluster. See belfry:members."));
        }
        boolean majority = 2 * (reachable + 1) > others.size() + 1;
        unknown.forEach((member, since) -> {
            if (majority && now - since >= limit && !running.contains(member)) {
                unmet.add(member);
            } else {
                gaps.add(new Gap(
                        since,
                        "This member has yet to learn the subscriptions of " + member + ". See belfry:members."));
            }
        });
        boolean meeting = gaps.stream().anyMatch(gap -> now - gap.since() < limit);
        if (unboundSince != null) {
            gaps.add(new Gap(unboundSince, "This member has yet to learn the topics' bindings. See belfry:shards."));
        }
        if (gaps.isEmpty()) {
            return new Coverage(
                    Coverage.State.COMPLETE, "", List.copyOf(unmet), deputy.name(), deputy.epoch(), meeting);
        }
        boolean overdue = gaps.stream().allMatch(gap -> now - gap.since() >= limit);
        return new Coverage(
                overdue ? Coverage.State.INCOMPLETE : Coverage.State.AWAITED,
                gaps.get(0).cause(),
                List.copyOf(unmet),
                deputy.name(),
                deputy.epoch(),
                meeting);
    }

    private static @Nullable Long since(boolean holds, @Nullable Long before, long now) {
        return holds ? Objects.requireNonNullElse(before, now) : null;
    }
}

package io.belfry.tree.state;

import static java.util.Objects.requireNonNull;

import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.RetainedSize;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;

/**
 * The backlog of each group that shares work. Immutable.
 *
 * @param busy the groups whose backlog holds anything
 * @param events how many all of them hold
 * @param weight the sum of theirs
 */
public record Backlogs(PMap<WatchGroup, Backlog> all, PSet<WatchGroup> busy, long events, long weight) {
    static final Backlogs NONE = new Backlogs(HashTreePMap.empty(), HashTreePSet.empty(), 0, 0);
    static final int MAX_GROUPS = 65_536;
    private static final int MAX_EVENTS = 131_072;
    private static final int MAX_WEIGHT = 32 << 20;

    public @Nullable Backlog of(WatchGroup group) {
        return all.get(group);
    }

    public Set<WatchGroup> groups() {
        return all.keySet();
    }

    boolean isCrowded(int level) {
        return events >= MAX_EVENTS || (level > 1 && weight >= MAX_WEIGHT);
    }

    /** What each backlog's events keep of the heap. An event that several hold counts for one of them. */
    public Map<WatchGroup, Long> retained(ToLongFunction<ChangeEvent> size) {
        Map<WatchGroup, Long> bytes = new HashMap<>();
        busy.forEach(group -> bytes.put(group, requireNonNull(of(group)).retained(size)));
        return bytes;
    }

    /** Sheds the largest backlogs until the rest keep no more than {@code room} bytes. */
    Backlogs within(long room, Trees present) {
        Backlogs rest = this;
        while (true) {
            Map<WatchGroup, Long> bytes = rest.retained(new RetainedSize(present::root)::atMost);
            long excess = bytes.values().stream().mapToLong(Long::longValue).sum() - room;
            if (excess <= 0 || bytes.isEmpty()) {
                return rest;
            }
            WatchGroup largest = Collections.max(bytes.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            for (WatchGroup group : bytes.keySet()) {
                // Groups of one interest share their events, so to shed one of them would free nothing.
                if (group.interest().equals(largest.interest())
                        && requireNonNull(of(group)).size()
                                >= requireNonNull(of(largest)).size()) {
                    rest = rest.with(group, requireNonNull(of(group)).emptied(Backlog.State.SHED));
                }
            }
        }
    }

    /** Whether every backlog can be written in the first format. */
    boolean areAllKept() {
        return all.values().stream().allMatch(backlog -> backlog.state() == Backlog.State.KEPT);
    }

    /** Null removes the group. */
    Backlogs with(WatchGroup group, @Nullable Backlog backlog) {
        int size = sizeOf(backlog);
        return new Backlogs(
                backlog == null ? all.minus(group) : all.plus(group, backlog),
                size == 0 ? busy.minus(group) : busy.plus(group),
                events + size - sizeOf(of(group)),
                weight + weightOf(backlog) - weightOf(of(group)));
    }

    private static int sizeOf(@Nullable Backlog backlog) {
        return backlog == null ? 0 : backlog.entries().size();
    }

    private static long weightOf(@Nullable Backlog backlog) {
        return backlog == null ? 0 : backlog.weight();
    }
}

package io.belfry.tree.state;

import java.util.Set;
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
 */
public record Backlogs(PMap<GroupId, Backlog> all, PSet<GroupId> busy, long events) {
    static final Backlogs NONE = new Backlogs(HashTreePMap.empty(), HashTreePSet.empty(), 0);
    static final int MAX_GROUPS = 65_536;
    private static final int MAX_EVENTS = 131_072;

    public @Nullable Backlog of(GroupId group) {
        return all.get(group);
    }

    public Set<GroupId> groups() {
        return all.keySet();
    }

    public Iterable<GroupId> busyGroups() {
        return busy;
    }

    boolean isCrowded() {
        return events >= MAX_EVENTS;
    }

    /** Null removes the group. */
    Backlogs with(GroupId group, @Nullable Backlog backlog) {
        int size = sizeOf(backlog);
        return new Backlogs(
                backlog == null ? all.minus(group) : all.plus(group, backlog),
                size == 0 ? busy.minus(group) : busy.plus(group),
                events + size - sizeOf(of(group)));
    }

    private static int sizeOf(@Nullable Backlog backlog) {
        return backlog == null ? 0 : backlog.entries().size();
    }
}

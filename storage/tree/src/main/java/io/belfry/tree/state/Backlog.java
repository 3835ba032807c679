package io.belfry.tree.state;

import io.belfry.api.data.DataPath;
import io.belfry.model.internal.StoredForm;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.Difference;
import io.belfry.tree.change.WatchScope;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.LazyIterator;
import io.belfry.tree.node.TreeCodec;
import io.belfry.tree.node.TreeNode;
import io.belfry.tree.node.UnsharedWeight;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * The events that a group which shares work has yet to confirm. Every replica has the same, so any can lead, and the
 * leader need send an instance no more than a revision. When it is full the newest commits are merged, never the oldest,
 * which some instance may already have heard. Its limits are part of the format. Immutable.
 *
 * @param openings how often an instance has joined, by which a stale decision to forget the group is known
 * @param confirmed the group needs no event up to this revision
 * @param weight what the events keep of the heap; of those logged at level 1, the bytes of their commits
 * @param mergingFrom the tree before the first commit that found it full
 */
public record Backlog(
        long openings,
        long confirmed,
        TreePMap<Long, Entry> entries,
        long weight,
        @Nullable TreeNode mergingFrom,
        State state) {
    static final int MAX_EVENTS = 8192;
    private static final int MAX_WEIGHT = 8 << 20;

    /** What each node of an event takes while a snapshot is read, beside its trees. */
    private static final int READ_BYTES = 256;

    private static final StoredForm<State> STATE = StoredForm.oneOf(List.of(State.KEPT, State.LAPSED, State.SHED));

    public enum State {
        KEPT,
        /** The group had no instance for too long, so nothing is kept for it but this fact. */
        LAPSED,
        /** This replica had no memory for the events. Others may have them, until {@link TreeCommand.Restart} ends them everywhere. */
        SHED
    }

    record Entry(ChangeEvent event, int weight) {
        static Entry of(ChangeEvent event, long weight) {
            return new Entry(event, (int) Math.min(Integer.MAX_VALUE, weight));
        }
    }

    static Backlog from(long revision) {
        return new Backlog(0, revision, TreePMap.empty(), 0, null, State.KEPT);
    }

    public boolean lapsed() {
        return state == State.LAPSED;
    }

    /** A group that has lapsed learns what is there, in place of the changes that it has missed. */
    Backlog opened(WatchScope interest, Trees present) {
        Backlog opened = new Backlog(openings + 1, confirmed, entries, weight, mergingFrom, state);
        return lapsed() ? opened.restart(interest, present) : opened;
    }

    /** With nothing but the event that tells what is there. */
    Backlog restart(WatchScope interest, Trees present) {
        ChangeEvent initial = interest.initial(present.root(interest.store()), present.revision());
        return new Backlog(openings, present.revision() - 1, TreePMap.empty(), 0, null, State.KEPT)
                .with(Entry.of(initial, initial.weight()));
    }

    Backlog emptied(State why) {
        return new Backlog(openings, confirmed, TreePMap.empty(), 0, null, why);
    }

    public @Nullable ChangeEvent first() {
        return after(-1);
    }

    public @Nullable ChangeEvent at(long revision) {
        Entry entry = entries.get(revision);
        return entry == null ? null : entry.event();
    }

    public int size() {
        return entries.size();
    }

    /** The first event after a revision. */
    public @Nullable ChangeEvent after(long revision) {
        Map.Entry<Long, Entry> next = entries.higherEntry(revision);
        return next == null ? null : next.getValue().event();
    }

    /** What its events keep of the heap, without the tree that it merges from. */
    long retained(ToLongFunction<ChangeEvent> size) {
        return entries.values().stream().map(Entry::event).mapToLong(size).sum();
    }

    /**
     * Adds a commit of {@code bytes} weight. A commit without an event adds to the last event's weight, since that event retains the nodes
     * that the commit replaced.
     *
     * @param crowded whether all groups together hold too much, so that only an empty backlog has room
     */
    Backlog plus(@Nullable ChangeEvent event, long bytes, Supplier<TreeNode> treeBefore, boolean crowded) {
        if (mergingFrom != null || state != State.KEPT) {
            return this;
        }
        if (entries.isEmpty()) {
            return event == null ? this : with(Entry.of(event, bytes));
        }
        if (weight >= MAX_WEIGHT || (event != null && (crowded || entries.size() >= MAX_EVENTS))) {
            return new Backlog(openings, confirmed, entries, weight, treeBefore.get(), state);
        }
        Entry last = entries.lastEntry().getValue();
        return with(event == null ? Entry.of(last.event(), last.weight() + bytes) : Entry.of(event, bytes));
    }

    Backlog confirm(long revision, WatchScope interest, Trees present, int level) {
        if (revision <= confirmed || state != State.KEPT) {
            return this;
        }
        TreePMap<Long, Entry> rest = entries;
        long left = weight;
        while (!rest.isEmpty() && rest.firstKey() <= revision) {
            left -= rest.firstEntry().getValue().weight();
            rest = rest.minusFirstEntry();
        }
        if (mergingFrom == null || rest.size() > MAX_EVENTS / 2 || left > MAX_WEIGHT / 2) {
            return new Backlog(openings, revision, rest, left, mergingFrom, state);
        }
        Backlog drained = new Backlog(openings, revision, rest, left, null, state);
        ChangeEvent merged = interest.merged(mergingFrom, present.root(interest.store()), present.revision());
        return merged == null ? drained : drained.with(Entry.of(merged, level > 1 ? merged.weight() : 0));
    }

    /** Each watched node is written against its last form, and first against the present tree's, so little repeats. */
    void write(DataOutput out, TreeNode root, boolean firstFormat) throws IOException {
        if (!firstFormat) {
            ChangeEvent first = first();
            STATE.write(out, state);
            out.writeBoolean(first != null && first.isInitial());
        }
        out.writeLong(openings);
        out.writeLong(confirmed);
        out.writeBoolean(mergingFrom != null);
        if (mergingFrom != null) {
            TreeCodec.writeAgainst(out, root, mergingFrom);
        }
        out.writeInt(entries.size());
        Map<DataPath, Delta> last = new HashMap<>();
        for (Entry entry : entries.values()) {
            Iterable<Difference> nodes =
                    firstFormat ? entry.event()::watched : entry.event().roots();
            out.writeLong(entry.event().revision());
            out.writeInt(entry.weight());
            out.writeInt(LazyIterator.count(nodes.iterator()));
            for (Difference node : nodes) {
                TreeCodec.PATH.write(out, node.path());
                TreeCodec.writeAgainst(
                        out, known(last, root, node.path()), node.delta().before());
                TreeCodec.writeDelta(out, node.delta());
                last.put(node.path(), node.delta());
            }
        }
    }

    /** Takes what it keeps of the heap from {@code room}. One that does not fit is read as shed. */
    static Backlog read(DataInput in, WatchScope interest, TreeNode root, boolean firstFormat, AtomicLong room)
            throws IOException {
        State state = firstFormat ? State.KEPT : STATE.read(in);
        boolean startsInitial = !firstFormat && in.readBoolean();
        Backlog backlog = new Backlog(
                in.readLong(),
                in.readLong(),
                TreePMap.empty(),
                0,
                in.readBoolean() ? interest.partOf(requireRoot(TreeCodec.readAgainst(in, root))) : null,
                state);
        long taken = new UnsharedWeight().of(backlog.mergingFrom, root);
        Map<DataPath, Delta> last = new HashMap<>();
        for (int events = in.readInt(); events > 0; events--) {
            long revision = in.readLong();
            int bytes = in.readInt();
            List<Difference> roots = new ArrayList<>();
            for (int nodes = in.readInt(); nodes > 0; nodes--) {
                DataPath path = TreeCodec.PATH.read(in);
                TreeNode known = known(last, root, path);
                Delta delta = TreeCodec.readDelta(in, TreeCodec.readAgainst(in, known));
                taken += READ_BYTES
                        + (delta.before() == known ? 0 : new UnsharedWeight().of(delta.before(), known))
                        + delta.gained();
                roots.add(Difference.at(path, delta));
                last.put(path, delta);
                if (taken > room.get()) {
                    backlog = backlog.emptied(State.SHED);
                    roots.clear();
                    last = new HashMap<>();
                }
            }
            if (backlog.state == State.KEPT) {
                backlog = backlog.with(new Entry(
                        new ChangeEvent(interest, revision, startsInitial && backlog.size() == 0, roots), bytes));
            }
        }
        room.addAndGet(backlog.state == State.KEPT ? -taken : 0);
        return backlog;
    }

    /** Adds an event, or gives the last one another weight. */
    private Backlog with(Entry entry) {
        Entry replaced = entries.get(entry.event().revision());
        return new Backlog(
                openings,
                confirmed,
                entries.plus(entry.event().revision(), entry),
                weight + entry.weight() - (replaced == null ? 0 : replaced.weight()),
                mergingFrom,
                state);
    }

    private static TreeNode requireRoot(@Nullable TreeNode node) throws IOException {
        if (node == null) {
            throw new IOException("a backlog merges from no tree");
        }
        return node;
    }

    private static @Nullable TreeNode known(Map<DataPath, Delta> last, TreeNode root, DataPath path) {
        Delta delta = last.get(path);
        return delta == null ? TreeNode.find(root, path.steps()) : delta.after();
    }
}

package io.belfry.tree.state;

import io.belfry.api.data.DataPath;
import io.belfry.tree.change.ChangeEvent;
import io.belfry.tree.change.Interest;
import io.belfry.tree.node.Delta;
import io.belfry.tree.node.Node;
import io.belfry.tree.node.Stored;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * The events that a group which shares work has yet to confirm. Every replica has the same, so any can lead, and the
 * leader need send an instance no more than a revision. When it is full the newest commits are merged, never the oldest,
 * which some instance may already have heard. Its limits are part of the format. Immutable.
 *
 * @param openings how often an instance has joined, by which a stale decision to forget the group is known
 * @param confirmed the group needs no event up to this revision
 * @param weight the bytes of the commits behind the events
 * @param mergingFrom the tree before the first commit that found it full
 * @param lapsed whether the group had no instance for too long, so that nothing is kept for it but this fact
 */
public record Backlog(
        long openings,
        long confirmed,
        TreePMap<Long, Entry> entries,
        long weight,
        @Nullable Node mergingFrom,
        boolean lapsed) {
    static final int MAX_EVENTS = 8192;
    private static final int MAX_WEIGHT = 8 << 20;

    record Entry(ChangeEvent event, int weight) {}

    static Backlog from(long revision) {
        return new Backlog(0, revision, TreePMap.empty(), 0, null, false);
    }

    /** A group that has lapsed learns what is there, in place of the changes that it has missed. */
    Backlog opened(Interest interest, Trees present) {
        if (!lapsed) {
            return new Backlog(openings + 1, confirmed, entries, weight, mergingFrom, false);
        }
        ChangeEvent initial = interest.initial(present.root(interest.store()), present.revision());
        return new Backlog(openings + 1, present.revision() - 1, entries, 0, null, false).with(new Entry(initial, 0));
    }

    Backlog lapse() {
        return new Backlog(openings, confirmed, TreePMap.empty(), 0, null, true);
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

    /** With {@code crowded}, all groups together hold too much, and only an empty backlog has room. */
    Backlog plus(ChangeEvent event, int bytes, Node treeBefore, boolean crowded) {
        if (mergingFrom != null || lapsed) {
            return this;
        }
        if (!entries.isEmpty() && (crowded || entries.size() >= MAX_EVENTS || weight >= MAX_WEIGHT)) {
            return new Backlog(openings, confirmed, entries, weight, treeBefore, false);
        }
        return with(new Entry(event, bytes));
    }

    Backlog confirm(long revision, Interest interest, Trees present) {
        if (revision <= confirmed || lapsed) {
            return this;
        }
        TreePMap<Long, Entry> rest = entries;
        long left = weight;
        while (!rest.isEmpty() && rest.firstKey() <= revision) {
            left -= rest.firstEntry().getValue().weight();
            rest = rest.minusFirstEntry();
        }
        if (mergingFrom == null || rest.size() > MAX_EVENTS / 2 || left > MAX_WEIGHT / 2) {
            return new Backlog(openings, revision, rest, left, mergingFrom, false);
        }
        Backlog drained = new Backlog(openings, revision, rest, left, null, false);
        ChangeEvent merged = interest.merged(mergingFrom, present.root(interest.store()), present.revision());
        return merged == null ? drained : drained.with(new Entry(merged, 0));
    }

    /** Each watched node is written against its last form, and first against the present tree's, so little repeats. */
    void write(DataOutput out, Node root, int level) throws IOException {
        if (level > 1) {
            ChangeEvent first = first();
            out.writeBoolean(lapsed);
            out.writeBoolean(first != null && first.isInitial());
        }
        out.writeLong(openings);
        out.writeLong(confirmed);
        out.writeBoolean(mergingFrom != null);
        if (mergingFrom != null) {
            Stored.writeAgainst(out, root, mergingFrom);
        }
        out.writeInt(entries.size());
        Map<DataPath, Delta> last = new HashMap<>();
        for (Entry entry : entries.values()) {
            out.writeLong(entry.event().revision());
            out.writeInt(entry.weight());
            out.writeInt(entry.event().watched().size());
            for (Map.Entry<DataPath, Delta> node : entry.event().watched().entrySet()) {
                Stored.writePath(out, node.getKey());
                Stored.writeAgainst(
                        out, known(last, root, node.getKey()), node.getValue().before());
                Stored.writeDelta(out, node.getValue());
                last.put(node.getKey(), node.getValue());
            }
        }
    }

    static Backlog read(DataInput in, Interest interest, Node root, int level) throws IOException {
        boolean lapsed = level > 1 && in.readBoolean();
        boolean startsInitial = level > 1 && in.readBoolean();
        Backlog backlog = new Backlog(
                in.readLong(),
                in.readLong(),
                TreePMap.empty(),
                0,
                in.readBoolean() ? Stored.readAgainst(in, root) : null,
                lapsed);
        Map<DataPath, Delta> last = new HashMap<>();
        for (int events = in.readInt(); events > 0; events--) {
            long revision = in.readLong();
            int bytes = in.readInt();
            Map<DataPath, Delta> watched = new LinkedHashMap<>();
            for (int nodes = in.readInt(); nodes > 0; nodes--) {
                DataPath path = Stored.readPath(in);
                watched.put(path, Stored.readDelta(in, Stored.readAgainst(in, known(last, root, path))));
            }
            last.putAll(watched);
            backlog = backlog.with(new Entry(
                    new ChangeEvent(interest, revision, startsInitial && backlog.size() == 0, watched), bytes));
        }
        return backlog;
    }

    private Backlog with(Entry entry) {
        return new Backlog(
                openings,
                confirmed,
                entries.plus(entry.event().revision(), entry),
                weight + entry.weight(),
                mergingFrom,
                false);
    }

    private static @Nullable Node known(Map<DataPath, Delta> last, Node root, DataPath path) {
        Delta delta = last.get(path);
        return delta == null ? Node.find(root, path.steps()) : delta.after();
    }
}

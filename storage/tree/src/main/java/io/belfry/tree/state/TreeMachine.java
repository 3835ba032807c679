package io.belfry.tree.state;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.impl.internal.ClusterState;
import io.belfry.log.internal.StateMachine;
import io.belfry.tree.change.RetainedSize;
import io.belfry.tree.change.WatchIndex;
import io.belfry.tree.change.WatchScope;
import java.io.DataInput;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Applies the log's commands. The shard calls it from one thread at a time; any thread may look at its state. */
public final class TreeMachine implements StateMachine {
    private static final int FIRST_VERSION = 1;

    /** The snapshot format from level 2 on, or once a backlog is shed. Version 2 is taken: it marks a snapshot with topics. */
    private static final int WITH_LEVEL = 3;

    /** The same with the leases, once there has been one. */
    private static final int WITH_LEASES = 4;

    /** How much the trees change between two looks at what the backlogs keep. */
    private static final int WEIGHING_STEP = 4 << 20;

    private static final String IMPORT_ENDED =
            "The import has ended: an earlier piece failed, it paused for too long, or another has begun.";

    /** Follows the machine, on the thread that changes it. No method blocks or runs application code. */
    public interface Observer {
        default void onCommit(TreeChange change) {}

        /** The trees have been replaced: by a snapshot, or by empty ones as the replica is loaded again. */
        void onReplaced(Trees trees);

        /** A backlog has changed or, with {@code regrouped}, has come or gone. */
        void onBacklogs(boolean regrouped);
    }

    private record Captured(Trees trees, Backlogs backlogs) {}

    private final List<Observer> observers = new CopyOnWriteArrayList<>();
    private final AtomicLong resets = new AtomicLong();
    private WatchIndex<WatchGroup> index = new WatchIndex<>();
    private volatile Trees trees = Trees.EMPTY;
    private volatile Backlogs backlogs = Backlogs.NONE;
    private volatile int level = 1;
    private volatile Leases leases = Leases.NONE;
    private volatile @Nullable StagedImport staged;

    /** Weak, since a snapshot that fails is never written. */
    private volatile WeakReference<Captured> captured = new WeakReference<>(null);

    private final LongSupplier room;
    private long churn;

    /** Makes one that keeps every backlog. */
    public TreeMachine() {
        this(() -> Long.MAX_VALUE);
    }

    /**
     * Makes one that sheds backlogs rather than let them and the trees take more than {@code room} bytes. Their own limits
     * come long before that, but for a log of level 1, which weighs only the bytes of commits.
     */
    public TreeMachine(LongSupplier room) {
        this.room = room;
    }

    public void observe(Observer observer) {
        observers.add(observer);
    }

    public Trees trees() {
        return trees;
    }

    /** How often it has gone back to the start. It rises before the trees change. */
    public long resets() {
        return resets.get();
    }

    public Backlogs backlogs() {
        return backlogs;
    }

    public Leases leases() {
        return leases;
    }

    /** Which commands the log may hold, since every member can follow them. */
    public int level() {
        return level;
    }

    public Optional<StagedImport> staged() {
        return Optional.ofNullable(staged);
    }

    @Override
    public long revision() {
        return trees.revision();
    }

    @Override
    public byte[] apply(byte[] bytes) throws IOException {
        return apply(bytes, change -> Optional.empty());
    }

    /** Applies a command. The {@code follower} callback sees each commit before it takes effect, and may refuse it for lack of room. */
    public byte[] apply(byte[] bytes, Function<TreeChange, Optional<String>> follower) throws IOException {
        TreeCommand command = TreeCommand.FORMS.decode(bytes);
        if (command instanceof TreeCommand.Transact transact) {
            return transact(transact, bytes.length, follower);
        }
        if (command instanceof TreeCommand.Fenced fenced) {
            return leases.byToken().keySet().containsAll(fenced.tokens())
                    ? transact(fenced.transact(), bytes.length, follower)
                    : TreeResult.fenced("The lease of the transaction's fencing token has ended.");
        }
        if (command instanceof TreeCommand.AcquireLease acquire) {
            leases = leases.acquired(acquire);
            return leases.tokenOf(acquire.name()) == 0
                    ? TreeResult.invalid(
                            "The shard already keeps the leases of " + Leases.MAX_LEASES + " exclusive groups.")
                    : TreeResult.done(leases.tokenFor(acquire));
        }
        if (command instanceof TreeCommand.RenewLease renew) {
            leases = leases.renewed(renew.token());
            return TreeResult.done(leases.byToken().containsKey(renew.token()) ? renew.token() : 0);
        }
        if (command instanceof TreeCommand.Open open) {
            return open(open.group());
        }
        if (command instanceof TreeCommand.Stage stage) {
            return stage(stage);
        }
        if (command instanceof TreeCommand.Replace replace) {
            return commitImport(replace, follower);
        }
        if (command instanceof TreeCommand.Confirm confirm) {
            Backlog backlog = backlogs.of(confirm.group());
            if (backlog != null) {
                publish(
                        backlogs.with(
                                confirm.group(),
                                backlog.confirm(
                                        confirm.revision(), confirm.group().interest(), trees, level)),
                        false);
            }
        } else if (command instanceof TreeCommand.Forget forget) {
            Backlog backlog = backlogs.of(forget.group());
            if (backlog != null && backlog.openings() == forget.openings()) {
                index.remove(forget.group(), forget.group().interest());
                publish(backlogs.with(forget.group(), null), true);
            }
        } else if (command instanceof TreeCommand.Lapse lapse) {
            Backlog backlog = backlogs.of(lapse.group());
            if (backlog != null && backlog.openings() == lapse.openings()) {
                publish(backlogs.with(lapse.group(), backlog.emptied(Backlog.State.LAPSED)), true);
            }
        } else if (command instanceof TreeCommand.Restart restart) {
            restart(restart.group());
        } else if (command instanceof TreeCommand.RaiseLevel raise) {
            level = Math.max(level, followed(raise.level()));
        } else if (command instanceof TreeCommand.EndLease end) {
            leases = leases.ended(end);
        } else if (command instanceof TreeCommand.Discard discard) {
            staged = staged().filter(present -> present.id() != discard.id()).orElse(null);
        }
        return TreeResult.done(revision());
    }

    @Override
    public Image capture() {
        Trees present = trees;
        Backlogs kept = backlogs;
        int reached = level;
        StagedImport pieces = staged;
        Leases held = leases;
        Captured state = new Captured(present, kept);
        captured = new WeakReference<>(state);
        return out -> {
            boolean firstFormat = reached == 1 && state.backlogs().areAllKept();
            if (held.lastToken() > 0) {
                out.writeByte(WITH_LEASES);
                Leases.FORM.write(out, held);
            } else {
                out.writeByte(firstFormat ? FIRST_VERSION : WITH_LEVEL);
            }
            if (!firstFormat) {
                out.writeInt(reached);
                out.writeBoolean(pieces != null);
                if (pieces != null) {
                    StagedImport.FORM.write(out, pieces);
                }
            }
            Trees.FORM.write(out, present);
            out.writeInt(kept.all().size());
            for (Map.Entry<WatchGroup, Backlog> group : kept.all().entrySet()) {
                WatchGroup.FORM.write(out, group.getKey());
                group.getValue()
                        .write(out, present.root(group.getKey().interest().store()), firstFormat);
            }
            captured.clear();
        };
    }

    /** The heap that a snapshot under way retains, beside what {@code size} has been shown already. */
    public long keptBySnapshot(RetainedSize size) {
        Captured state = captured.get();
        if (state == null) {
            return 0;
        }
        long bytes = state.backlogs().retained(size::ofQueued).values().stream()
                .mapToLong(Long::longValue)
                .sum();
        for (LogicalDatastoreType store : LogicalDatastoreType.values()) {
            bytes += size.of(store, state.trees().root(store));
        }
        return bytes;
    }

    @Override
    public void restore(DataInput in) throws IOException {
        restore(in.readByte(), in);
    }

    public void restore(int version, DataInput in) throws IOException {
        if (version != FIRST_VERSION && version != WITH_LEVEL && version != WITH_LEASES) {
            throw StateMachine.refusal("Its trees were written by a later release. Upgrade this member.");
        }
        leases = version == WITH_LEASES ? Leases.FORM.read(in) : Leases.NONE;
        level = version != FIRST_VERSION ? followed(in.readInt()) : 1;
        staged = version != FIRST_VERSION && in.readBoolean() ? StagedImport.FORM.read(in) : null;
        Trees read = Trees.FORM.read(in);
        Backlogs kept = Backlogs.NONE;
        AtomicLong free = new AtomicLong(room.getAsLong() - read.weight());
        for (int left = in.readInt(); left > 0; left--) {
            WatchGroup group = WatchGroup.FORM.read(in);
            kept = kept.with(
                    group,
                    Backlog.read(
                            in, group.interest(), read.root(group.interest().store()), version == FIRST_VERSION, free));
        }
        replace(read, kept);
    }

    @Override
    public void reset() {
        resets.incrementAndGet();
        level = 1;
        leases = Leases.NONE;
        staged = null;
        replace(Trees.EMPTY, Backlogs.NONE);
    }

    private byte[] transact(TreeCommand.Transact transact, int bytes, Function<TreeChange, Optional<String>> follower) {
        for (TreeCommand.Read read : transact.reads()) {
            if (!trees.witness(read.store(), read.path()).equals(read)) {
                return TreeResult.conflict("The path \"" + read.path() + "\" of "
                        + read.store().word() + " has changed since the transaction read it.");
            }
        }
        TreeChange change;
        try {
            change = TreeChange.of(trees, transact.steps());
        } catch (IllegalArgumentException e) {
            return TreeResult.invalid(String.valueOf(e.getMessage()));
        }
        long weight = change.after().weight();
        return weight > transact.quota() && weight > trees.weight()
                ? noRoom(weight, transact.quota())
                : commit(change, bytes, follower);
    }

    private byte[] stage(TreeCommand.Stage stage) {
        StagedImport before = stage.place() == 0 ? StagedImport.begin(stage.id(), trees) : staged;
        if (before == null || before.id() != stage.id() || before.pieces() != stage.place()) {
            return TreeResult.conflict(IMPORT_ENDED);
        }
        staged = null;
        try {
            StagedImport after = before.plus(stage.step());
            if (after.trees().weight() > stage.quota()) {
                return noRoom(after.trees().weight(), stage.quota());
            }
            staged = after;
            return TreeResult.done(revision());
        } catch (IllegalArgumentException e) {
            return TreeResult.invalid(String.valueOf(e.getMessage()));
        }
    }

    private byte[] commitImport(TreeCommand.Replace replace, Function<TreeChange, Optional<String>> follower) {
        StagedImport whole = replace.pieces() == 0 ? StagedImport.begin(replace.id(), trees) : staged;
        if (whole == null || whole.id() != replace.id() || whole.pieces() != replace.pieces()) {
            return TreeResult.conflict(IMPORT_ENDED);
        }
        staged = null;
        if (!replace.mayHoldData() && trees.weight() > Trees.EMPTY.weight()) {
            return TreeResult.conflict("The trees are not empty.");
        }
        return commit(TreeChange.to(trees, whole.trees()), 0, follower);
    }

    private static byte[] noRoom(long weight, long quota) {
        return TreeResult.noRoom("The trees would take " + weight + " bytes of each member's heap, past their limit of "
                + quota + " bytes. Delete data, or raise the heap or trees.max.bytes on every member.");
    }

    private static int followed(int level) throws IOException {
        if (level < 1 || level > ClusterState.LEVEL) {
            throw StateMachine.refusal("Its log has reached level " + level
                    + ", which only a later release can follow. Upgrade this member.");
        }
        return level;
    }

    private byte[] commit(TreeChange change, int bytes, Function<TreeChange, Optional<String>> follower) {
        Optional<String> refusal = follower.apply(change);
        if (refusal.isPresent()) {
            return TreeResult.noRoom(refusal.get());
        }
        trees = change.after();
        // Decided once, so that the order of the groups, which differs between replicas, does not matter.
        boolean crowded = backlogs.isCrowded(level);
        change.match(index, (group, effect) -> {
            WatchScope interest = group.interest();
            if (level > 1 || effect.event() != null) {
                Backlog longer = requireNonNull(backlogs.of(group))
                        .plus(
                                effect.event(),
                                level > 1 ? effect.weight() : bytes,
                                () -> interest.partOf(change.before().root(interest.store())),
                                crowded);
                publish(backlogs.with(group, longer), false);
            }
        });
        churn += change.churn();
        if (churn >= WEIGHING_STEP) {
            churn = 0;
            Backlogs fitting = backlogs.within(room.getAsLong() - trees.weight(), trees);
            publish(fitting, fitting.events() != backlogs.events());
        }
        observers.forEach(observer -> observer.onCommit(change));
        return TreeResult.done(revision());
    }

    /** An empty commit gives the event its revision, so that no confirmation of an earlier event covers it. */
    private void restart(WatchGroup group) {
        Backlog backlog = backlogs.of(group);
        if (backlog != null && !backlog.lapsed()) {
            commit(TreeChange.of(trees, List.of()), 0, change -> Optional.empty());
            publish(backlogs.with(group, backlog.restart(group.interest(), trees)), true);
        }
    }

    private byte[] open(WatchGroup group) {
        Backlog backlog = backlogs.of(group);
        if (backlog == null) {
            if (backlogs.all().size() >= Backlogs.MAX_GROUPS) {
                return TreeResult.invalid(
                        "The shard already keeps the events of " + Backlogs.MAX_GROUPS + " groups that share work.");
            }
            index.add(group, group.interest());
            backlog = Backlog.from(revision());
        }
        publish(backlogs.with(group, backlog.opened(group.interest(), trees)), true);
        return TreeResult.done(revision());
    }

    private void replace(Trees newTrees, Backlogs newBacklogs) {
        index = new WatchIndex<>();
        newBacklogs.groups().forEach(group -> index.add(group, group.interest()));
        trees = newTrees;
        publish(newBacklogs, true);
        observers.forEach(observer -> observer.onReplaced(newTrees));
    }

    private void publish(Backlogs next, boolean regrouped) {
        backlogs = next;
        observers.forEach(observer -> observer.onBacklogs(regrouped));
    }
}

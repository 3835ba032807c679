package io.belfry.tree.state;

import static io.belfry.model.internal.StoredForm.FLAG;
import static io.belfry.model.internal.StoredForm.INT;
import static io.belfry.model.internal.StoredForm.LONG;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.log.internal.StateMachine;
import io.belfry.model.internal.StoredForm;
import io.belfry.model.internal.TaggedForms;
import io.belfry.tree.node.TreeCodec;
import io.belfry.tree.node.Write;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.UUID;

/** What goes into the log. Each starts with its tag, and a changed form gets a new tag. Those from 6 on need level 2. */
public sealed interface TreeCommand extends StateMachine.Image {
    TaggedForms<TreeCommand> FORMS = new TaggedForms<TreeCommand>()
            .addOld(1, in -> readTransact(Long.MAX_VALUE, in))
            .add(2, Open.class, WatchGroup.FORM)
            .add(3, Confirm.class, WatchGroup.FORM, LONG)
            .add(4, Forget.class, WatchGroup.FORM, LONG)
            .addDirect(
                    5,
                    Transact.class,
                    new StoredForm<>(in -> readTransact(in.readLong(), in), TreeCommand::writeTransact))
            .add(6, RaiseLevel.class, INT)
            .add(7, Lapse.class, WatchGroup.FORM, LONG)
            .add(8, Stage.class, LONG, INT, LONG, Step.FORM)
            .add(9, Replace.class, LONG, INT, FLAG)
            .add(10, Discard.class, LONG)
            .add(11, Restart.class, WatchGroup.FORM)
            .add(12, AcquireLease.class, Leases.ID, Leases.ID, LONG)
            .add(13, RenewLease.class, LONG)
            .add(14, EndLease.class, LONG, LONG)
            .add(
                    15,
                    Fenced.class,
                    LONG.list(),
                    new StoredForm<>(in -> readTransact(in.readLong(), in), TreeCommand::writeTransact));

    @Override
    default void write(DataOutput out) throws IOException {
        FORMS.write(out, this);
    }

    default byte[] encode() {
        return toBytes();
    }

    private static Transact readTransact(long quota, DataInput in) throws IOException {
        return new Transact(quota, Read.FORM.readAll(in), Step.FORM.readAll(in));
    }

    private static void writeTransact(DataOutput out, Transact transact) throws IOException {
        out.writeLong(transact.quota());
        Read.FORM.writeAll(out, transact.reads());
        Step.FORM.writeAll(out, transact.steps());
    }

    /** A node's revision as a transaction saw it, or -1 where there was none. */
    record Read(LogicalDatastoreType store, DataPath path, long revision) {
        private static final StoredForm<Read> FORM =
                StoredForm.fields(Read.class, TreeCodec.STORE, TreeCodec.PATH, LONG);
    }

    record Step(LogicalDatastoreType store, Write write) {
        private static final StoredForm<Step> FORM =
                new StoredForm<>(in -> new Step(TreeCodec.STORE.read(in), TreeCodec.WRITE.read(in)), (out, step) -> {
                    TreeCodec.STORE.write(out, step.store());
                    TreeCodec.WRITE.write(out, step.write());
                });
    }

    /**
     * Applies every step if every read still holds and the trees do not grow past the quota, and else none. The quota
     * is the sender's, so that replicas decide alike whatever their own settings.
     */
    record Transact(long quota, List<Read> reads, List<Step> steps) implements TreeCommand {}

    /** An instance has joined a group, whose events are kept from now on if they were not. */
    record Open(WatchGroup group) implements TreeCommand {}

    /** The group has had its events up to this revision. */
    record Confirm(WatchGroup group, long revision) implements TreeCommand {}

    /** The group has ended. This does nothing if one has joined since. */
    record Forget(WatchGroup group, long openings) implements TreeCommand {}

    /** Every member can follow this level of the log. */
    record RaiseLevel(int level) implements TreeCommand {}

    /** The group has long had no instance, so its next starts from an initial event. Void if one has joined since. */
    record Lapse(WatchGroup group, long openings) implements TreeCommand {}

    /** A member has no memory for a group's events, so an initial event takes their place, at a revision of its own. */
    record Restart(WatchGroup group) implements TreeCommand {}

    /** The piece of an import that has this place, from 0. */
    record Stage(long id, int place, long quota, Step step) implements TreeCommand {}

    /** Commits an import of so many pieces. */
    record Replace(long id, int pieces, boolean mayHoldData) implements TreeCommand {}

    /** Ends an import without a commit. */
    record Discard(long id) implements TreeCommand {}

    /** Takes a group's lease if nobody has it. The result is the holder's token, or 0. */
    record AcquireLease(UUID name, UUID holder, long termMillis) implements TreeCommand {}

    /** The result is the token, or 0 if the lease has ended. */
    record RenewLease(long token) implements TreeCommand {}

    /** Ends a lease, unless it has been renewed more often than this. */
    record EndLease(long token, long renewals) implements TreeCommand {}

    /** A transaction that applies only while the leases with these tokens last. */
    record Fenced(List<Long> tokens, Transact transact) implements TreeCommand {}
}

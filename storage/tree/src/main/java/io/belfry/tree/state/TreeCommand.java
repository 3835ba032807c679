package io.belfry.tree.state;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.tree.node.TreeCodec;
import io.belfry.tree.node.Write;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** What goes into the log. Each starts with its tag, and a changed form gets a new tag. Those from 6 on need level 2. */
public sealed interface TreeCommand {
    int TRANSACT_WITHOUT_QUOTA = 1;
    int OPEN = 2;
    int CONFIRM = 3;
    int FORGET = 4;
    int TRANSACT = 5;
    int RAISE_LEVEL = 6;
    int LAPSE = 7;
    int STAGE = 8;
    int REPLACE = 9;
    int DISCARD = 10;
    int RESTART = 11;

    List<LogicalDatastoreType> STORES = List.of(LogicalDatastoreType.CONFIGURATION, LogicalDatastoreType.OPERATIONAL);
    List<Write.Kind> KINDS = List.of(Write.Kind.PUT, Write.Kind.MERGE, Write.Kind.DELETE);

    void write(DataOutput out) throws IOException;

    default byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
        try {
            write(new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static TreeCommand decode(byte[] bytes) throws IOException {
        DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
        int tag = in.readByte();
        return switch (tag) {
            case TRANSACT -> Transact.read(in.readLong(), in);
            case TRANSACT_WITHOUT_QUOTA -> Transact.read(Long.MAX_VALUE, in);
            case OPEN -> new Open(WatchGroup.read(in));
            case CONFIRM -> new Confirm(WatchGroup.read(in), in.readLong());
            case FORGET -> new Forget(WatchGroup.read(in), in.readLong());
            case RAISE_LEVEL -> new RaiseLevel(in.readInt());
            case LAPSE -> new Lapse(WatchGroup.read(in), in.readLong());
            case STAGE -> new Stage(in.readLong(), in.readInt(), in.readLong(), Step.read(in));
            case REPLACE -> new Replace(in.readLong(), in.readInt(), in.readBoolean());
            case DISCARD -> new Discard(in.readLong());
            case RESTART -> new Restart(WatchGroup.read(in));
            default -> throw new IOException("a command has the unknown tag " + tag);
        };
    }

    static <T> T oneOf(List<T> choices, DataInput in) throws IOException {
        int place = in.readUnsignedByte();
        if (place >= choices.size()) {
            throw new IOException("found " + place + " where one of " + choices + " belongs");
        }
        return choices.get(place);
    }

    /** A node's revision as a transaction saw it, or -1 where there was none. */
    record Read(LogicalDatastoreType store, DataPath path, long revision) {}

    record Step(LogicalDatastoreType store, Write write) {
        private static Step read(DataInput in) throws IOException {
            try {
                return new Step(
                        oneOf(STORES, in),
                        new Write(oneOf(KINDS, in), TreeCodec.readPath(in), TreeCodec.readValue(in)));
            } catch (IllegalArgumentException e) {
                throw new IOException("a write fits no tree", e);
            }
        }

        private void writeTo(DataOutput out) throws IOException {
            out.writeByte(STORES.indexOf(store));
            out.writeByte(KINDS.indexOf(write.kind()));
            TreeCodec.writePath(out, write.path());
            TreeCodec.writeValue(out, write.value());
        }
    }

    /**
     * Applies every step if every read still holds and the trees do not grow past the quota, and else none. The quota
     * is the sender's, so that replicas decide alike whatever their own settings.
     */
    record Transact(long quota, List<Read> reads, List<Step> steps) implements TreeCommand {
        private static Transact read(long quota, DataInput in) throws IOException {
            List<Read> reads = new ArrayList<>(0);
            for (int left = in.readInt(); left > 0; left--) {
                reads.add(new Read(oneOf(STORES, in), TreeCodec.readPath(in), in.readLong()));
            }
            List<Step> steps = new ArrayList<>(1);
            for (int left = in.readInt(); left > 0; left--) {
                steps.add(Step.read(in));
            }
            return new Transact(quota, reads, steps);
        }

        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(TRANSACT);
            out.writeLong(quota);
            out.writeInt(reads.size());
            for (Read read : reads) {
                out.writeByte(STORES.indexOf(read.store()));
                TreeCodec.writePath(out, read.path());
                out.writeLong(read.revision());
            }
            out.writeInt(steps.size());
            for (Step step : steps) {
                step.writeTo(out);
            }
        }
    }

    /** An instance has joined a group, whose events are kept from now on if they were not. */
    record Open(WatchGroup group) implements TreeCommand {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(OPEN);
            group.write(out);
        }
    }

    /** The group has had its events up to this revision. */
    record Confirm(WatchGroup group, long revision) implements TreeCommand {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(CONFIRM);
            group.write(out);
            out.writeLong(revision);
        }
    }

    /** The group has ended. This does nothing if one has joined since. */
    record Forget(WatchGroup group, long openings) implements TreeCommand {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(FORGET);
            group.write(out);
            out.writeLong(openings);
        }
    }

    /** Every member can follow this level of the log. */
    record RaiseLevel(int level) implements TreeCommand {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(RAISE_LEVEL);
            out.writeInt(level);
        }
    }

    /** The group has long had no instance, so its next starts from an initial event. Void if one has joined since. */
    record Lapse(WatchGroup group, long openings) implements TreeCommand {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(LAPSE);
            group.write(out);
            out.writeLong(openings);
        }
    }

    /** A member has no memory for a group's events, so an initial event takes their place, at a revision of its own. */
    record Restart(WatchGroup group) implements TreeCommand {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(RESTART);
            group.write(out);
        }
    }

    /** The piece of an import that has this place, from 0. */
    record Stage(long id, int place, long quota, Step step) implements TreeCommand {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(STAGE);
            out.writeLong(id);
            out.writeInt(place);
            out.writeLong(quota);
            step.writeTo(out);
        }
    }

    /** Commits an import of so many pieces. */
    record Replace(long id, int pieces, boolean mayHoldData) implements TreeCommand {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(REPLACE);
            out.writeLong(id);
            out.writeInt(pieces);
            out.writeBoolean(mayHoldData);
        }
    }

    /** Ends an import without a commit. */
    record Discard(long id) implements TreeCommand {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(DISCARD);
            out.writeLong(id);
        }
    }
}

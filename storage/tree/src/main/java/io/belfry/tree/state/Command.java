package io.belfry.tree.state;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.tree.node.Stored;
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

/** What goes into the log. Each starts with its tag, and a changed form gets a new tag. */
public sealed interface Command {
    int TRANSACT_WITHOUT_QUOTA = 1;
    int OPEN = 2;
    int CONFIRM = 3;
    int FORGET = 4;
    int TRANSACT = 5;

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

    static Command decode(byte[] bytes) throws IOException {
        DataInput in = new DataInputStream(new ByteArrayInputStream(bytes));
        int tag = in.readByte();
        return switch (tag) {
            case TRANSACT -> Transact.read(in.readLong(), in);
            case TRANSACT_WITHOUT_QUOTA -> Transact.read(Long.MAX_VALUE, in);
            case OPEN -> new Open(GroupId.read(in));
            case CONFIRM -> new Confirm(GroupId.read(in), in.readLong());
            case FORGET -> new Forget(GroupId.read(in), in.readLong());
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

    record Step(LogicalDatastoreType store, Write write) {}

    /**
     * Applies every step if every read still holds and the trees do not grow past the quota, and else none. The quota
     * is the sender's, so that replicas decide alike whatever their own settings.
     */
    record Transact(long quota, List<Read> reads, List<Step> steps) implements Command {
        private static Transact read(long quota, DataInput in) throws IOException {
            List<Read> reads = new ArrayList<>(0);
            for (int left = in.readInt(); left > 0; left--) {
                reads.add(new Read(oneOf(STORES, in), Stored.readPath(in), in.readLong()));
            }
            List<Step> steps = new ArrayList<>(1);
            for (int left = in.readInt(); left > 0; left--) {
                try {
                    steps.add(new Step(
                            oneOf(STORES, in), new Write(oneOf(KINDS, in), Stored.readPath(in), Stored.readValue(in))));
                } catch (IllegalArgumentException e) {
                    throw new IOException("a write fits no tree", e);
                }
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
                Stored.writePath(out, read.path());
                out.writeLong(read.revision());
            }
            out.writeInt(steps.size());
            for (Step step : steps) {
                out.writeByte(STORES.indexOf(step.store()));
                out.writeByte(KINDS.indexOf(step.write().kind()));
                Stored.writePath(out, step.write().path());
                Stored.writeValue(out, step.write().value());
            }
        }
    }

    /** An instance has joined a group, whose events are kept from now on if they were not. */
    record Open(GroupId group) implements Command {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(OPEN);
            group.write(out);
        }
    }

    /** The group has had its events up to this revision. */
    record Confirm(GroupId group, long revision) implements Command {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(CONFIRM);
            group.write(out);
            out.writeLong(revision);
        }
    }

    /** The group has long had no instance. This does nothing if one has joined since. */
    record Forget(GroupId group, long openings) implements Command {
        @Override
        public void write(DataOutput out) throws IOException {
            out.writeByte(FORGET);
            group.write(out);
            out.writeLong(openings);
        }
    }
}

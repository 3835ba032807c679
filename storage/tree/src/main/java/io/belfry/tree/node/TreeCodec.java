package io.belfry.tree.node;

import static java.util.Objects.requireNonNull;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.model.internal.JsonBytes;
import io.belfry.model.internal.StoredForm;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Paths, nodes and deltas as they stand in the log and in snapshots. */
public final class TreeCodec {
    public static final StoredForm<LogicalDatastoreType> STORE =
            StoredForm.oneOf(List.of(LogicalDatastoreType.CONFIGURATION, LogicalDatastoreType.OPERATIONAL));
    public static final StoredForm<DataPath> PATH =
            new StoredForm<>(TreeCodec::readPath, (out, path) -> writeSteps(out, path.steps()));
    public static final StoredForm<PathPattern> PATTERN =
            new StoredForm<>(in -> PathPattern.of(readPath(in)), (out, pattern) -> writeSteps(out, pattern.steps()));
    public static final StoredForm<Write> WRITE = new StoredForm<>(TreeCodec::decodeWrite, TreeCodec::encodeWrite);
    public static final StoredForm<Branch> ROOT = new StoredForm<>(TreeCodec::readRoot, TreeCodec::writeNode);

    private static final StoredForm<Write.Kind> KIND =
            StoredForm.oneOf(List.of(Write.Kind.PUT, Write.Kind.MERGE, Write.Kind.DELETE));
    private static final int MAX_VALUE_BYTES = 16 << 20;
    private static final StoredForm<byte[]> VALUE = StoredForm.bytes(MAX_VALUE_BYTES);

    /** Deeper than any tree, and far short of what fills a stack. */
    private static final int LEVELS = 128;

    private static final int NOTHING = 0;
    private static final int LEAF = 1;
    private static final int BRANCH = 2;
    private static final int PATCH = 3;
    private static final int DIRECT_PATCH = 4;

    private TreeCodec() {}

    private static void encodeWrite(DataOutput out, Write write) throws IOException {
        KIND.write(out, write.kind());
        PATH.write(out, write.path());
        writeValue(out, write.value());
    }

    private static Write decodeWrite(DataInput in) throws IOException {
        try {
            return new Write(KIND.read(in), readPath(in), readValue(in));
        } catch (IllegalArgumentException e) {
            throw new IOException("a write fits no tree", e);
        }
    }

    private static void writeSteps(DataOutput out, List<String> steps) throws IOException {
        out.writeByte(steps.size());
        for (String step : steps) {
            out.writeUTF(step);
        }
    }

    private static DataPath readPath(DataInput in) throws IOException {
        DataPath path = DataPath.of();
        for (int left = in.readUnsignedByte(); left > 0; left--) {
            try {
                path = path.child(in.readUTF());
            } catch (IllegalArgumentException e) {
                throw new IOException("a path is not one", e);
            }
        }
        return path;
    }

    /** At least the bytes that a path takes. */
    public static int sizeOf(DataPath path) {
        return path.steps().stream()
                .mapToInt(step -> Short.BYTES
                        + step.chars().map(c -> c > 0 && c < 0x80 ? 1 : 3).sum())
                .sum();
    }

    private static void writeValue(DataOutput out, @Nullable Object value) throws IOException {
        VALUE.write(out, requireNonNull(JsonBytes.encode(value, MAX_VALUE_BYTES)));
    }

    private static @Nullable Object readValue(DataInput in) throws IOException {
        try {
            return JsonBytes.decode(VALUE.read(in));
        } catch (IllegalArgumentException e) {
            throw new IOException("a value is damaged", e);
        }
    }

    private static void writeNode(DataOutput out, @Nullable TreeNode node) throws IOException {
        if (node == null) {
            out.writeByte(NOTHING);
            return;
        }
        out.writeByte(node instanceof Leaf ? LEAF : BRANCH);
        out.writeLong(node.revision());
        if (node instanceof Branch branch) {
            out.writeInt(branch.children().size());
            for (Map.Entry<String, TreeNode> child : branch.children().entrySet()) {
                out.writeUTF(child.getKey());
                writeNode(out, child.getValue());
            }
        } else {
            writeValue(out, node.json());
        }
    }

    private static Branch readRoot(DataInput in) throws IOException {
        if (!(readNode(in, in.readByte(), LEVELS) instanceof Branch root)) {
            throw new IOException("a tree's root is not an object");
        }
        return root;
    }

    /** Writes what leads from a delta's earlier node, which the reader must have, to its later one. */
    public static void writeDelta(DataOutput out, Delta delta) throws IOException {
        if (!(delta.before() instanceof Branch && delta.after() instanceof Branch)) {
            writeNode(out, delta.after());
            return;
        }

        out.writeByte(delta.isDirect() ? DIRECT_PATCH : PATCH);
        out.writeInt(LazyIterator.count(delta.children()));
        for (Iterator<Map.Entry<String, Delta>> each = delta.children(); each.hasNext(); ) {
            Map.Entry<String, Delta> child = each.next();
            out.writeUTF(child.getKey());
            writeDelta(out, child.getValue());
        }
    }

    public static Delta readDelta(DataInput in, @Nullable TreeNode before) throws IOException {
        return readDelta(in, before, LEVELS);
    }

    private static Delta readDelta(DataInput in, @Nullable TreeNode before, int levels) throws IOException {
        int kind = in.readByte();
        if (kind != PATCH && kind != DIRECT_PATCH) {
            return Delta.whole(before, readNode(in, kind, levels));
        }
        Branch after = Branch.orEmpty(before);
        Delta.Builder delta = new Delta.Builder(kind == DIRECT_PATCH);
        for (int left = in.readInt(); left > 0; left--) {
            String name = in.readUTF();
            Delta child = readDelta(in, after.children().get(name), below(levels));
            // Only the present trees need their revisions.
            after = after.with(name, child.after(), 0);
            delta.add(name, child);
        }
        return delta.build(before, after);
    }

    /** Writes a node as its difference from one that the reader has. */
    public static void writeAgainst(DataOutput out, @Nullable TreeNode known, @Nullable TreeNode node)
            throws IOException {
        Delta delta = Delta.between(known, node);
        out.writeBoolean(delta != null);
        if (delta != null) {
            writeDelta(out, delta);
        }
    }

    public static @Nullable TreeNode readAgainst(DataInput in, @Nullable TreeNode known) throws IOException {
        return in.readBoolean() ? readDelta(in, known).after() : known;
    }

    private static @Nullable TreeNode readNode(DataInput in, int kind, int levels) throws IOException {
        if (kind == NOTHING) {
            return null;
        }
        long revision = in.readLong();
        if (kind == LEAF) {
            return new Leaf(readValue(in), revision);
        }
        if (kind != BRANCH) {
            throw new IOException("a node is of the unknown kind " + kind);
        }
        Branch branch = Branch.empty(revision);
        for (int left = in.readInt(); left > 0; left--) {
            String name = in.readUTF();
            TreeNode child = readNode(in, in.readByte(), below(levels));
            if (child == null) {
                throw new IOException("a member has no node");
            }
            branch = branch.with(name, child, revision);
        }
        return branch;
    }

    private static int below(int levels) throws IOException {
        if (levels == 0) {
            throw new IOException("nodes are nested deeper than any tree");
        }
        return levels - 1;
    }
}

package io.belfry.tree.state;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataSnapshot;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.model.internal.StoredForm;
import io.belfry.tree.node.Branch;
import io.belfry.tree.node.TreeCodec;
import io.belfry.tree.node.TreeNode;
import io.belfry.tree.node.TreeValues;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Both trees at one revision. */
public record Trees(long revision, Branch configuration, Branch operational) implements DataSnapshot {
    public static final Trees EMPTY = new Trees(0, Branch.EMPTY, Branch.EMPTY);

    static final StoredForm<Trees> FORM =
            StoredForm.fields(Trees.class, StoredForm.LONG, TreeCodec.ROOT, TreeCodec.ROOT);

    public Branch root(LogicalDatastoreType store) {
        return store == LogicalDatastoreType.CONFIGURATION ? configuration : operational;
    }

    /** About how many bytes of the heap both take. */
    public long weight() {
        return configuration.weight() + operational.weight();
    }

    @Override
    public Optional<Object> read(LogicalDatastoreType store, DataPath path) {
        return Optional.ofNullable(TreeNode.find(root(store), path.steps())).map(TreeNode::json);
    }

    @Override
    public <T> Optional<T> read(LogicalDatastoreType store, DataPath path, Class<T> type) {
        return read(store, path).map(json -> TreeValues.read(json, path, type));
    }

    @Override
    public <T> Map<String, T> children(LogicalDatastoreType store, DataPath path, Class<T> type) {
        if (!(read(store, path).orElse(Map.of()) instanceof Map<?, ?> members)) {
            throw new DataException(DataException.Reason.INVALID, path + " is a leaf, and so has no children to read.");
        }
        Map<String, T> children = new LinkedHashMap<>();
        members.forEach((key, json) -> {
            if (json != null) {
                String name = String.valueOf(key);
                children.put(name, TreeValues.read(json, path.child(name), type));
            }
        });
        return Collections.unmodifiableMap(children);
    }

    /** What a transaction that reads here depends on. */
    public TreeCommand.Read witness(LogicalDatastoreType store, DataPath path) {
        TreeNode node = TreeNode.find(root(store), path.steps());
        return new TreeCommand.Read(store, path, node == null ? -1 : node.revision());
    }

    @Override
    public String toString() {
        return "the trees at revision " + revision;
    }
}

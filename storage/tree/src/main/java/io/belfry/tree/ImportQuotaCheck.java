package io.belfry.tree;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataException.Reason;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.QuotaCheck;
import io.belfry.tree.node.Write;
import io.belfry.tree.state.TreeChange;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.Trees;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Estimates an import's heap size. Each merge is weighed against the previous one only, as a second pair of trees may not fit. */
final class ImportQuotaCheck implements QuotaCheck {
    private final long quota;
    private Trees last = Trees.EMPTY;
    private long weight = Trees.EMPTY.weight();

    ImportQuotaCheck(long quota) {
        this.quota = quota;
    }

    @Override
    public void add(LogicalDatastoreType store, DataPath path, @Nullable Object value) {
        List<TreeCommand.Step> merge = List.of(new TreeCommand.Step(store, new Write(Write.Kind.MERGE, path, value)));
        weight += TreeChange.of(last, merge).after().weight() - last.weight();
        last = TreeChange.of(Trees.EMPTY, merge).after();
    }

    @Override
    public void requireRoom() {
        if (weight > quota) {
            throw new DataException(
                    Reason.UNAVAILABLE,
                    "The trees would take " + weight + " bytes of each member's heap, past their limit of " + quota
                            + " bytes. Raise the heap or trees.max.bytes on every member.");
        }
    }
}

package io.belfry.tree;

import io.belfry.api.data.Commit;
import io.belfry.api.data.DataImport;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.tree.state.TreeCommand;
import io.belfry.tree.state.TreeResult;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Sends an import's pieces to the shard, each with its place, so that a missing one fails the whole. For one thread. */
final class ImportSession implements DataImport {
    private final TreeBroker broker;
    private final long id = ThreadLocalRandom.current().nextLong();
    private int pieces;

    ImportSession(TreeBroker broker) {
        this.broker = broker;
    }

    @Override
    public CompletionStage<Void> add(LogicalDatastoreType store, DataPath path, @Nullable Object value) {
        int place = pieces++;
        Transaction checked = new Transaction(broker);
        checked.merge(store, path, value);
        byte[] command = new TreeCommand.Stage(id, place, broker.quota(), checked.onlyStep()).encode();
        return broker.submit(command, true, broker.deadline()).thenAccept(TreeResult::revisionOf);
    }

    @Override
    public CompletionStage<Commit> commit(boolean replace) {
        return broker.submit(new TreeCommand.Replace(id, pieces, replace).encode(), false, broker.deadline())
                .thenApply(Transaction::commitOf);
    }

    @Override
    public void close() {
        var unused = broker.submit(new TreeCommand.Discard(id).encode(), false, broker.deadline());
    }
}

package io.belfry.api.data;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * New contents for both trees, of any size that they can hold. The pieces are collected beside the trees, and then take
 * their place in one commit, so listeners and buckets hear only what differs. A shard collects one import at a time,
 * and a later one ends an earlier. It is for one thread, and its stages fail with a {@link DataException}.
 */
@ProviderType
public interface DataImport extends AutoCloseable {
    /**
     * Merges a piece into what has been collected. There is no need to wait for each.
     *
     * @throws IllegalArgumentException if no transaction could take it
     */
    CompletionStage<Void> add(LogicalDatastoreType store, DataPath path, @Nullable Object value);

    /**
     * Puts what has been collected in the trees' place. It fails if any piece has.
     *
     * @param replace whether the trees may hold anything
     */
    CompletionStage<Commit> commit(boolean replace);

    /** Discards what has been collected, unless it was committed. */
    @Override
    void close();
}

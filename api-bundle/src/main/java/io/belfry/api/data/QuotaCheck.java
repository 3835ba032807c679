package io.belfry.api.data;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Tells beforehand whether empty trees could take a series of merges within this member's quota. It commits nothing, and
 * keeps only the last value. It is for one thread.
 *
 * <p>The count is exact for merges that come depth first and do not overlap, as those of an export do. In another
 * order, what they share may be counted more than once.
 */
@ProviderType
public interface QuotaCheck {
    /**
     * Counts one merge.
     *
     * @throws IllegalArgumentException if no tree could take it
     */
    void add(LogicalDatastoreType store, DataPath path, @Nullable Object value);

    /**
     * Returns if the merges so far fit.
     *
     * @throws DataException if they do not; it says how much they need
     */
    void requireRoom();
}

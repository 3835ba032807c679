package io.belfry.api.data;

import io.belfry.api.Notification;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What one commit changed within a listener's path and scope. Each value is a node's whole subtree, as JSON values
 * that share the tree's memory. Parents come before their children. Immutable and safe for any thread.
 *
 * <p>A listener that could not keep up, or was silent for a while, gets one merged event for several commits, in which
 * every difference counts as directly changed.
 */
@ProviderType
public interface DataChangeEvent extends Notification {
    /** The tree that changed. */
    LogicalDatastoreType store();

    /** The revision of the commit; of a merged or an initial event, the revision that it leads to. */
    long revision();

    /** Whether it has each watched node that exists as created, and nothing else. Such is the first event of an instance that follows, of a sharing group that had no instance for too long, and of any listener whose earlier events were given up for want of memory. */
    boolean isInitial();

    /** The new nodes. */
    Map<DataPath, @Nullable Object> created();

    /** The nodes that have changed, as they are now. */
    Map<DataPath, @Nullable Object> updated();

    /** The nodes that have gone. */
    Set<DataPath> removed();

    /** The updated and the removed nodes, as they were. */
    Map<DataPath, @Nullable Object> original();
}

package io.belfry.api.data;

import java.util.Map;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A {@link DataChangeEvent} with each watched node that differs as a record, and without the nodes beneath those. Immutable.
 *
 * @param <T> what a watched node holds
 */
@ProviderType
public interface ValueChanges<T> {
    /** As {@link DataChangeEvent#revision}. */
    long revision();

    /** As {@link DataChangeEvent#isInitial}: a node that {@link #changed} does not list has gone. */
    boolean isInitial();

    /** The nodes that are new or have changed, as they are now. */
    Map<DataPath, T> changed();

    /** The nodes that have gone, or have become null. */
    Set<DataPath> removed();

    /** The changed and the removed nodes as they were, if they were there and fitted the record. */
    Map<DataPath, T> original();
}

package io.belfry.api.data;

import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** Both trees at one revision. Keeping it costs only the memory of what has changed since. Immutable. */
@ProviderType
public interface DataSnapshot {
    /** How many commits there had been. */
    long revision();

    /** The JSON value at a path; nothing where there is no node, or a null. The root is always an object. */
    Optional<Object> read(LogicalDatastoreType store, DataPath path);

    /**
     * The value at a path as a record, or as anything else that a record can hold.
     *
     * @throws DataException that names the path and the field, if the value does not fit
     */
    <T> Optional<T> read(LogicalDatastoreType store, DataPath path, Class<T> type);

    /** Each child of a node as {@link #read(LogicalDatastoreType, DataPath, Class) a record}, in the order of their names. */
    <T> Map<String, T> children(LogicalDatastoreType store, DataPath path, Class<T> type);
}

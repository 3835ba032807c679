package io.belfry.api.data;

import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** Both trees at one revision. Keeping it costs only the memory of what has changed since. Immutable. */
@ProviderType
public interface DataSnapshot {
    /** How many commits there had been. */
    long revision();

    /** The JSON value at a path; nothing where there is no node, or a null. The root is always an object. */
    Optional<Object> read(LogicalDatastoreType store, DataPath path);
}

package io.belfry.api.queue;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** A bucket at one moment. Immutable. */
@ProviderType
public interface BucketView {
    /** Its name. */
    String name();

    /** The store that holds it. */
    LogicalDatastoreType store();

    /** The node whose children are its objects. */
    DataPath path();

    /** Its bindings, in the order in which they were given. */
    List<BucketBinding> bindings();
}

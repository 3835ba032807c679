package io.belfry.mdsal;

import io.belfry.api.Priority;
import org.opendaylight.mdsal.common.api.LogicalDatastoreType;

/** Which of a datastore's changes become events. */
record ChangeRule(String name, Store store, DataPattern path, Priority priority, OmittedFields omitted) {
    /** The stores, by RESTCONF's and the console's words. */
    enum Store {
        CONFIG,
        OPERATIONAL;

        LogicalDatastoreType type() {
            return this == CONFIG ? LogicalDatastoreType.CONFIGURATION : LogicalDatastoreType.OPERATIONAL;
        }
    }

    String eventType() {
        return "mdsal.change." + name;
    }
}

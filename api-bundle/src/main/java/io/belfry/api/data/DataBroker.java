package io.belfry.api.data;

import io.belfry.api.ListenerRegistration;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The cluster's two data trees, as an OSGi service. Every method is safe for any thread. Stages fail with a
 * {@link DataException}, and their dependent actions run on the caller's thread or one of Belfry's callback threads.
 * Registrations end when the bundle that got the service stops or releases it.
 *
 * <pre>{@code
 * data.registerDataChangeListener(OPERATIONAL, PathPattern.parse("/topology"), this::recompute, SUBTREE);
 * data.newTransaction().put(OPERATIONAL, DataPath.of("topology", "openflow:7"), Map.of("ports", 48)).commit();
 * }</pre>
 */
@ProviderType
public interface DataBroker {
    /** Starts a transaction. */
    DataTransaction newTransaction();

    /** The trees with every commit that any member had acknowledged before this call. It needs a majority. */
    CompletionStage<DataSnapshot> snapshot();

    /**
     * The trees as this member has them now, which may be behind. It needs no other member, and never waits.
     *
     * @throws DataException if this member's replica is stopped, or has yet to get its data
     */
    DataSnapshot localSnapshot();

    /** Reads one path from a new {@link #snapshot}. */
    default CompletionStage<Optional<Object>> read(LogicalDatastoreType store, DataPath path) {
        return snapshot().thenApply(snapshot -> snapshot.read(store, path));
    }

    /** Starts a subscription to the changes at a path. */
    DataSubscriptionBuilder watch(LogicalDatastoreType store, PathPattern path);

    /** Subscribes under the policy {@link Selectors#leader()}. */
    default ListenerRegistration registerDataChangeListener(
            LogicalDatastoreType store,
            PathPattern path,
            DataChangeListener listener,
            DataChangeScope triggeringScope) {
        return watch(store, path).scope(triggeringScope).to(listener);
    }

    /** Subscribes under a policy. */
    default ListenerRegistration registerDataChangeListener(
            LogicalDatastoreType store,
            PathPattern path,
            DataChangeListener listener,
            DataChangeScope triggeringScope,
            Selector selector) {
        return watch(store, path).scope(triggeringScope).selector(selector).to(listener);
    }
}

package io.belfry.api.data;

import io.belfry.api.ListenerRegistration;
import io.belfry.api.Selector;
import io.belfry.api.Selectors;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.UnaryOperator;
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

    /** Reads one path from a new {@link #snapshot}, as {@link DataSnapshot#read(LogicalDatastoreType, DataPath, Class) a record}. */
    default <T> CompletionStage<Optional<T>> read(LogicalDatastoreType store, DataPath path, Class<T> type) {
        return snapshot().thenApply(snapshot -> snapshot.read(store, path, type));
    }

    /**
     * Reads a node, changes it and commits, and starts over if another commit has changed the node meanwhile. This member's updates of
     * one path take effect in the order of their calls. Members of the node that the record does not know are kept, and an equal value is
     * not written.
     *
     * <pre>{@code
     * data.update(OPERATIONAL, path, Port.class, port -> port.map(Port::flapped));
     * }</pre>
     *
     * @param change gets the present value, or nothing if there is none, and returns the next, or nothing to delete the node. It may be
     *     called several times, on a callback thread, so it must have no other effect and must not block
     * @return what {@code change} returned last, once that is committed. The stage fails with what {@code change} throws, and as
     *     {@link DataException.Reason#CONFLICT} only if the conflicts last until the member's commit deadline
     * @throws IllegalArgumentException if the record lacks a {@link io.belfry.api.ValueType}
     */
    <T> CompletionStage<Optional<T>> update(
            LogicalDatastoreType store, DataPath path, Class<T> type, UnaryOperator<Optional<T>> change);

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

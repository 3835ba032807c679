package io.belfry.api.data;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Writes that commit together or not at all, and only if nothing that the transaction read has changed. It holds
 * nothing but memory, so one that is not wanted is simply dropped. For one thread at a time.
 *
 * <p>A value is a JSON value or, for {@link #put}, also a record or anything that a record can hold. It is copied as JSON. An object's members become nodes; anything else is a leaf, an array too.
 * Missing parents are created. A write throws {@link IllegalArgumentException} if its value has no JSON form, would make the
 * tree deeper than 64, or takes the transaction past 4 MiB; the commit then fails too.
 */
@ProviderType
public interface DataTransaction {
    /**
     * Reads as {@link DataSnapshot#read} does, with this transaction's earlier writes applied. All of its reads share
     * one {@linkplain DataBroker#snapshot snapshot}.
     */
    CompletionStage<Optional<Object>> read(LogicalDatastoreType store, DataPath path);

    /** The same as {@link DataSnapshot#read(LogicalDatastoreType, DataPath, Class) a record}. */
    <T> CompletionStage<Optional<T>> read(LogicalDatastoreType store, DataPath path, Class<T> type);

    /** Replaces a node and all beneath it. */
    DataTransaction put(LogicalDatastoreType store, DataPath path, @Nullable Object value);

    /** Like {@link #put}, but where both are objects, at any depth, the members that the value lacks are kept. */
    DataTransaction merge(LogicalDatastoreType store, DataPath path, @Nullable Object value);

    /** Removes a node and all beneath it, if it is there. The root is emptied. */
    DataTransaction delete(LogicalDatastoreType store, DataPath path);

    /**
     * Lets it commit only while the lease with this token lasts. Otherwise the commit fails as
     * {@link DataException.Reason#FENCED}.
     *
     * @param token as an {@code exclusive} instance got it {@linkplain io.belfry.api.ActivationListener#onActivated on activation}
     * @throws IllegalArgumentException if it is not above zero; the commit then fails too
     */
    DataTransaction requireToken(long token);

    /**
     * Commits within the member's setting, 30 seconds by default. One member's commits take effect in the order of
     * these calls. The call waits only while 32 MiB of them are queued.
     *
     * @return a stage that fails with a {@link DataException}
     * @throws IllegalStateException if it was committed before
     */
    CompletionStage<Commit> commit();

    /** The same with a deadline of its own: more than zero, and at most a day. */
    CompletionStage<Commit> commit(Duration deadline);
}

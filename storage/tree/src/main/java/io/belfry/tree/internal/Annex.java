package io.belfry.tree.internal;

import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataSnapshot;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.impl.internal.Router;
import io.belfry.shard.internal.Machine;
import io.belfry.shard.internal.Shard;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A second state machine in the trees' shard, with the services around it. It lives as long as one data broker. */
public interface Annex extends AutoCloseable {
    /** The commands that start with this tag or a higher one are the annex's. */
    int FIRST_TAG = 64;

    /** Makes annexes, as an OSGi service. */
    @FunctionalInterface
    interface Source {
        Annex open(Router router);
    }

    /** The replicated part. */
    interface State extends Machine {
        /** Whether it has never had a command that a snapshot must hold. */
        boolean isEmpty();

        /** Follows a commit in the same step, or changes nothing and says why the commit must fail. */
        Optional<String> follow(Commit commit);

        /** Whether this commit was too large to follow in one step, and has not been followed to its end. Safe for any thread. */
        boolean isFollowing(long revision);
    }

    /** A commit that is about to take effect. */
    interface Commit {
        long revision();

        /** Whether the log has reached level 2, from which the annex may finish its part in later steps. */
        boolean allowsDeferring();

        /** Those children of a node that it changes, if it changes any. */
        Optional<Children> childrenOf(LogicalDatastoreType store, DataPath parent);
    }

    /**
     * The children that a commit changes. The figures are the same on every replica.
     *
     * @param byName can be read again, also after later commits
     * @param atMost is no less than their number
     * @param weight is no less than what they take of the heap, before and after
     * @param displaced about what is kept of the heap for as long as this is
     */
    record Children(Iterable<Child> byName, int atMost, long weight, long displaced) {}

    /**
     * A node that a commit changes.
     *
     * @param value its JSON after the commit or, if it is removed, before
     */
    record Child(String name, boolean removed, @Nullable Object value) {}

    /**
     * What the data broker lends.
     *
     * @param trees as far as this replica has applied the log
     * @param level completes once the log may hold every command of this release
     * @param noRoom why no data may be added now, if none may
     */
    record Host(
            Shard shard,
            Supplier<DataSnapshot> trees,
            Supplier<Duration> deadline,
            Supplier<CompletableFuture<?>> level,
            Supplier<Optional<String>> noRoom) {}

    State state();

    /** Called before the shard starts. */
    void start(Host host);

    /** Puts in force on this member what the state says now, so that a replica that is ready is so as a whole. */
    void settle();

    @Override
    void close();
}

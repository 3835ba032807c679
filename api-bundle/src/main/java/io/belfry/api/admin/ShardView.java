package io.belfry.api.admin;

import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** One shard, as this member's replica sees it or, without one, as the shard's leader last said. Immutable. */
@ProviderType
public interface ShardView {
    /** Its name. */
    String name();

    /** The id that it got when it was founded, if this member has its data. */
    Optional<String> clusterId();

    /** The member that leads it, if one is known. */
    Optional<String> leader();

    /** The members that vote, by name. */
    List<String> voters();

    /** The members that follow without a vote, by name. */
    List<String> nonVoters();

    /** Whether this member knows a leader, and its replica, if it has one, has caught up since it started. */
    boolean isReady();

    /** Whether its replica is stopped by one of the {@link #problems}. It tries again every few seconds. */
    boolean isStopped();

    /** The last commit that this member has applied. */
    long revision();

    /** Raft's term, which rises with each election. */
    long term();

    /** The last entry of the log that this member has applied, or -1. */
    long appliedIndex();

    /** The last entry that its newest snapshot covers, or -1. */
    long snapshotIndex();

    /** Whether this member has a replica. Every member has one of {@code default}. */
    boolean hasReplica();

    /** How many topics have entries, or a partition, on it. */
    int topics();

    /** What those take on each replica's disk, beside the log. */
    long bytes();

    /** Bucket records and dead letters that wait in it for topics on other shards. */
    long waitingRecords();

    /** The change of its members that is under way, if one is. */
    Optional<Move> move();

    /** What needs an operator, one sentence each. */
    List<String> problems();

    /** Replicas that come and go. Those that go stay until those that come vote. */
    @ProviderType
    interface Move {
        /** The members that are to lose their replica. */
        List<String> from();

        /** The members that are to get one. */
        List<String> to();

        /** How much of the shard's {@link ShardView#bytes} the slowest of those has. */
        long copiedBytes();
    }
}

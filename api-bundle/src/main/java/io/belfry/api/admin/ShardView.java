package io.belfry.api.admin;

import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** One shard, as this member's replica sees it. Immutable. */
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

    /** Whether this member knows a leader, and has caught up with the shard since its replica started. */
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

    /** What needs an operator, one sentence each. */
    List<String> problems();
}

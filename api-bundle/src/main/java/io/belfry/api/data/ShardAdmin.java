package io.belfry.api.data;

import io.belfry.api.admin.ShardView;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/** The Raft groups that hold the data, as an OSGi service. Every method is safe for any thread. */
@ProviderType
public interface ShardAdmin {
    /** Every shard, as this member sees it: {@code default}, and then the others by name. */
    List<ShardView> shards();

    /**
     * Gives a listed member a vote, once it has caught up. In {@code default} that also ends its {@linkplain #drain draining}.
     *
     * @return a stage that fails with a {@link DataException}
     */
    CompletionStage<Void> addVoter(String shard, String member);

    /**
     * Takes a member's vote. In {@code default} it goes on following while it is listed, and is also {@linkplain #drain drained}, so
     * that it can then be taken off the lists. In any other shard it loses its replica.
     *
     * @return a stage that fails with a {@link DataException}
     */
    CompletionStage<Void> removeVoter(String shard, String member);

    /**
     * Makes a shard for topics.
     *
     * @param members those that hold it; with none, the three that have the fewest replicas
     * @return a stage that completes once it has a leader, or fails with a {@link DataException}
     */
    CompletionStage<Void> createShard(String shard, List<String> members);

    /**
     * Deletes a shard that has no topic, and tells whether there was one.
     *
     * @return a stage that fails with a {@link DataException}
     */
    CompletionStage<Boolean> deleteShard(String shard);

    /**
     * Moves a replica while the shard is in use. The move is stored, so it goes on whatever becomes of this member, and
     * {@link ShardView#move} shows how far it is.
     *
     * @return a stage without a deadline, which completes once {@code to} votes and {@code from} has no replica or does
     *     not answer. It fails with a {@link DataException}, also if a later call has changed the move.
     */
    CompletionStage<Void> moveReplica(String shard, String from, String to);

    /**
     * Moves all of a member's replicas to others, but for that of {@code default}, and gives it no new ones. The member
     * need not run.
     *
     * @return a stage as for {@link #moveReplica}
     */
    CompletionStage<Void> drain(String member);

    /** Starts a check of data that is to replace both trees, and takes more than one transaction. */
    QuotaCheck newQuotaCheck();

    /** Starts to replace both trees. The stage fails while a member runs a release that cannot follow that. */
    CompletionStage<DataImport> newImport();
}

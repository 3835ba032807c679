package io.belfry.api.data;

import io.belfry.api.admin.ShardView;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/** The Raft groups that hold the data, as an OSGi service. Every method is safe for any thread. */
@ProviderType
public interface ShardAdmin {
    /** Every shard, as this member sees it. There is one, {@code default}. */
    List<ShardView> shards();

    /**
     * Gives a listed member a vote, once it has caught up.
     *
     * @return a stage that fails with a {@link DataException}
     */
    CompletionStage<Void> addVoter(String shard, String member);

    /**
     * Takes a member's vote. If it is still listed, it goes on following.
     *
     * @return a stage that fails with a {@link DataException}
     */
    CompletionStage<Void> removeVoter(String shard, String member);

    /** Starts a check of data that is to replace both trees, and takes more than one transaction. */
    QuotaCheck newQuotaCheck();

    /** Starts to replace both trees. The stage fails while a member runs a release that cannot follow that. */
    CompletionStage<DataImport> newImport();
}

package io.belfry.topic.catalogue;

import io.belfry.model.internal.StoredForm;
import java.util.List;

/**
 * The members that can hold replicas, as the sender of a command saw them. The log itself does not know them.
 *
 * @param listed every member in the list, also one that is out of the default shard for a moment as its vote changes
 * @param all the listed members that follow the default shard, by name
 * @param nonce for the ids of new shards; another cluster is most unlikely to have the same
 */
public record StorageMembers(List<String> listed, List<String> all, List<String> reachable, long nonce) {
    public static final StoredForm<StorageMembers> FORM = StoredForm.fields(
            StorageMembers.class,
            StoredForm.TEXT.list(),
            StoredForm.TEXT.list(),
            StoredForm.TEXT.list(),
            StoredForm.LONG);

    /** How many replicas a shard has, unless it is given others. */
    public static final int REPLICAS = 3;

    /** Whether a shard need not be on every member. */
    boolean isLarge() {
        return all.size() > REPLICAS;
    }
}

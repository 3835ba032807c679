package io.belfry.topic.catalogue;

import io.belfry.model.internal.StoredForm;
import java.util.List;

/**
 * A shard in the catalogue.
 *
 * @param id differs from that of every other shard, also of another cluster
 * @param size how many replicas it should have, where there are members enough
 * @param pinned whether an operator chose its members, so that it is not moved to even out the load
 * @param replicas the members that should hold it, by name
 * @param voters those that voted when its leader last said so; none until it has had a leader
 */
public record Shard(String name, long id, int size, boolean pinned, List<String> replicas, List<String> voters) {
    static final StoredForm<Shard> FORM = StoredForm.fields(
            Shard.class,
            StoredForm.TEXT,
            StoredForm.LONG,
            StoredForm.INT,
            StoredForm.FLAG,
            StoredForm.TEXT.list(),
            StoredForm.TEXT.list());

    public boolean isFounded() {
        return !voters.isEmpty();
    }

    public boolean isSettled() {
        return voters.equals(replicas);
    }

    Shard on(List<String> members) {
        return new Shard(name, id, size, pinned, members.stream().sorted().toList(), voters);
    }

    Shard pinnedAt(int newSize) {
        return new Shard(name, id, newSize, true, replicas, voters);
    }

    /** Whether a majority of its voters is among these members. */
    boolean hasMajorityAmong(List<String> members) {
        List<String> voting = isFounded() ? voters : replicas;
        return 2 * voting.stream().filter(members::contains).count() > voting.size();
    }
}

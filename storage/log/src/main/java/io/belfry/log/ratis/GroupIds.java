package io.belfry.log.ratis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.log.internal.LogSettings;
import java.util.UUID;
import org.apache.ratis.protocol.RaftGroupId;

/**
 * Tells from a Raft group's id which shard it is. The id of the default shard is a random UUID. Any other starts with the first half of
 * the UUID of its name, and ends at random.
 */
public final class GroupIds {
    private static final int NAME_BASED = 3;

    private GroupIds() {}

    /** For a shard that is being founded. */
    public static UUID fresh(String shard) {
        UUID random = UUID.randomUUID();
        return shard.equals(LogSettings.DEFAULT_SHARD)
                ? random
                : new UUID(keyOf(shard).getUuid().getMostSignificantBits(), random.getLeastSignificantBits());
    }

    /** A key for a shard that is the same in every cluster. */
    static RaftGroupId keyOf(String shard) {
        return shard.equals(LogSettings.DEFAULT_SHARD)
                ? RaftGroupId.emptyGroupId()
                : keyOf(RaftGroupId.valueOf(UUID.nameUUIDFromBytes(shard.getBytes(UTF_8))));
    }

    static RaftGroupId keyOf(RaftGroupId group) {
        UUID id = group.getUuid();
        return id.version() == NAME_BASED
                ? RaftGroupId.valueOf(new UUID(id.getMostSignificantBits(), 0))
                : RaftGroupId.emptyGroupId();
    }
}

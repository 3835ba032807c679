package io.belfry.log.ratis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.log.internal.LogSettings;
import java.util.Optional;
import java.util.UUID;
import org.apache.ratis.protocol.RaftGroupId;

/**
 * Tells from a Raft group's id which shard it is. The id of the default shard is a random UUID. Any other starts with the first half of
 * the UUID of its name, and ends with its id in the catalogue.
 */
public final class GroupIds {
    private static final int NAME_BASED = 3;

    private GroupIds() {}

    /** The id of a shard that the catalogue has placed. Empty for the default shard. */
    public static Optional<UUID> placed(LogSettings settings) {
        return settings.placement()
                .map(placement -> new UUID(keyOf(settings.shard()).getUuid().getMostSignificantBits(), placement.id()));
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

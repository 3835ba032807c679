package io.belfry.node;

import io.belfry.impl.internal.ClusterState;
import io.belfry.log.internal.ReplicaStatus;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.runtime.internal.Platform;
import io.belfry.spi.MemberAddress;
import io.belfry.topic.catalogue.PlacementWish;
import io.belfry.topic.catalogue.StorageMembers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which members can hold replicas: the listed ones that follow the default shard. Safe for any thread. */
final class MemberCensus {
    /** How long this member waits, once after its start, to learn of the others. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final ClusterState cluster;
    private final ReplicatedLog log;
    private final ClusterLevel level;
    private final Platform platform;
    private volatile @Nullable Long waitingSince;

    MemberCensus(ClusterState cluster, ReplicatedLog log, ClusterLevel level, Platform platform) {
        this.cluster = cluster;
        this.log = log;
        this.level = level;
        this.platform = platform;
    }

    /** As {@link io.belfry.topic.access.TopicHost#members}. */
    Optional<StorageMembers> members() {
        if (!level.isCurrent() && level.obstacle().isPresent()) {
            return Optional.empty();
        }
        List<String> all = joined();
        Set<String> reachable = cluster.statuses().keySet();
        return Optional.of(new StorageMembers(
                Stream.concat(listed().stream(), all.stream()).distinct().toList(),
                all,
                all.stream().filter(reachable::contains).toList(),
                platform.nanoTime() ^ Long.reverse(platform.currentTimeMillis())));
    }

    /** As {@link io.belfry.topic.access.TopicHost#isMeetingMembers}. A member of an earlier release is not waited for. */
    boolean isMeetingMembers(PlacementWish wish, boolean hasShards) {
        List<String> listed = listed();
        boolean large = listed.size() > StorageMembers.REPLICAS;
        if ((!large && !wish.needsShards())
                || cluster.statuses().values().stream().anyMatch(status -> status.level() < ClusterState.LEVEL)) {
            return false;
        }
        boolean met = members()
                .filter(known -> known.reachable().containsAll(listed)
                        || (hasShards && known.all().size() > StorageMembers.REPLICAS)
                        || !large)
                .isPresent();
        if (met) {
            return false;
        }
        Long since = waitingSince;
        if (since == null) {
            since = platform.nanoTime();
            waitingSince = since;
        }
        return platform.nanoTime() - since < PATIENCE_NANOS;
    }

    private List<String> listed() {
        return cluster.membership().members().stream().map(MemberAddress::name).toList();
    }

    private List<String> joined() {
        ReplicaStatus status = log.status(List.of());
        Set<String> joined = new TreeSet<>(status.voters());
        joined.addAll(status.nonVoters());
        joined.retainAll(listed());
        joined.add(cluster.membership().memberName());
        return List.copyOf(joined);
    }
}

package io.belfry.log.internal;

import io.belfry.runtime.internal.PeriodicTask;
import io.belfry.spi.ClusterKeys;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.MemberAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The settings of one replica: its folder, and the members of its cluster.
 *
 * @param shard its name
 * @param usualFolder the default of {@code folder}
 * @param plan absent if the list of members leaves this one out
 * @param firstVoters who votes when the shard is founded; with none, the first five members by name
 * @param snapshotBytes how much of the log makes a snapshot due
 * @param placement absent for the default shard, which every member holds and which finds its own id
 */
public record LogSettings(
        String shard,
        Path folder,
        Path usualFolder,
        String clusterName,
        String memberName,
        List<MemberAddress> members,
        Optional<ClusterPlan> plan,
        List<String> firstVoters,
        int snapshotBytes,
        Optional<Placement> placement) {
    /** The shard that every member has. */
    public static final String DEFAULT_SHARD = "default";

    /** From a member's base port. */
    public static final int PORT_OFFSET = 2;

    private static final int DEFAULT_VOTERS = 5;

    private static final Duration PLACED_IDLE = Duration.ofSeconds(2);

    /**
     * What the catalogue says of a shard.
     *
     * @param id differs from that of an earlier shard of its name
     * @param founded whether it has had a leader. Until then it has no data, so each first voter may start it empty.
     */
    public record Placement(long id, boolean founded) {}

    /** The settings of another shard's replica, which lives beside this one. */
    public LogSettings beside(String other, List<String> voters, Placement placed) {
        return new LogSettings(
                other,
                folder.resolveSibling(other),
                usualFolder.resolveSibling(other),
                clusterName,
                memberName,
                members,
                plan,
                voters,
                snapshotBytes,
                Optional.of(placed));
    }

    /** How long the replica's tasks pause while idle. A member may hold a hundred placed shards, so theirs pause longer. */
    public Duration idlePause() {
        return placement.isPresent() ? PLACED_IDLE : PeriodicTask.IDLE;
    }

    /** The other listed members. */
    public List<String> others() {
        return members.stream()
                .map(MemberAddress::name)
                .filter(name -> !name.equals(memberName))
                .sorted()
                .toList();
    }

    public boolean isAlone() {
        return others().isEmpty();
    }

    public boolean lists(String member) {
        return member.equals(memberName) || others().contains(member);
    }

    public ClusterPlan requirePlan() throws ReplicaFailure {
        return plan.orElseThrow(() -> new ReplicaFailure("The setting members does not list this member, " + memberName
                + ". Add it there, or correct member.name."));
    }

    /** The keys that secure calls to other members, if any. Throws if the settings leave that uncertain. */
    public Optional<ClusterKeys> keys() throws ReplicaFailure {
        try {
            return requirePlan().keys();
        } catch (IOException e) {
            throw new ReplicaFailure(String.valueOf(e.getMessage()));
        }
    }

    /** The shard's first voters, sorted by name. The first of them founds the shard. */
    public List<String> founders() {
        if (isAlone()) {
            return List.of(memberName);
        }
        return firstVoters.isEmpty()
                ? members.stream()
                        .map(MemberAddress::name)
                        .sorted()
                        .limit(DEFAULT_VOTERS)
                        .toList()
                : firstVoters.stream().distinct().sorted().toList();
    }

    /** Whether a replica that runs with the other settings can go on under these. */
    public boolean continues(LogSettings other) {
        return folder.equals(other.folder) && snapshotBytes == other.snapshotBytes && sharesServerWith(other);
    }

    /** Whether a server that was started with the other settings can serve under these. */
    public boolean sharesServerWith(LogSettings other) {
        return isAlone() == other.isAlone()
                && (isAlone() || hasKeysOf(other))
                && plan.map(ClusterPlan::insecureNetwork).equals(other.plan.map(ClusterPlan::insecureNetwork))
                && members.stream()
                        .allMatch(member -> other.members.stream()
                                .allMatch(was -> !was.name().equals(member.name()) || was.equals(member)));
    }

    private boolean hasKeysOf(LogSettings other) {
        try {
            return keys().equals(other.keys());
        } catch (ReplicaFailure e) {
            return false;
        }
    }
}

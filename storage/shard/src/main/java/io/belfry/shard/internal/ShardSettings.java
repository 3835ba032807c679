package io.belfry.shard.internal;

import io.belfry.spi.ClusterKeys;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.MemberAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.ratis.protocol.RaftPeer;

/**
 * Where a replica lives, and among whom.
 *
 * @param usualFolder the default of {@code folder}
 * @param plan absent if the list of members leaves this one out
 * @param firstVoters who votes when the shard is founded; with none, the first five members by name
 * @param snapshotBytes how much of the log makes a snapshot due
 */
public record ShardSettings(
        Path folder,
        Path usualFolder,
        String clusterName,
        String memberName,
        List<MemberAddress> members,
        Optional<ClusterPlan> plan,
        List<String> firstVoters,
        int snapshotBytes) {
    /** From a member's base port. */
    static final int PORT_OFFSET = 2;

    private static final int DEFAULT_VOTERS = 5;

    /** Why a member must not take these settings, if it must not: it would go back to older data or, alone, start empty. */
    public Optional<String> whyDataIsLeftBehind() {
        FormerFolder former = new FormerFolder(usualFolder);
        return Folder.holdsReplica(folder)
                ? former.whyNotReplacedBy(folder)
                : former.setAsideBy(folder).filter(unused -> isAlone()).map(aside -> aside.advice(folder));
    }

    /** The other listed members. */
    List<String> others() {
        return members.stream()
                .map(MemberAddress::name)
                .filter(name -> !name.equals(memberName))
                .sorted()
                .toList();
    }

    boolean isAlone() {
        return others().isEmpty();
    }

    boolean lists(String member) {
        return member.equals(memberName) || others().contains(member);
    }

    ClusterPlan requirePlan() throws Trouble {
        return plan.orElseThrow(() -> new Trouble("The setting members does not list this member, " + memberName
                + ". Add it there, or correct member.name."));
    }

    /** Throws unless it is certain whether, and with which keys, calls to other members are secured. */
    Optional<ClusterKeys> keys() throws Trouble {
        try {
            return requirePlan().keys();
        } catch (IOException e) {
            throw new Trouble(String.valueOf(e.getMessage()));
        }
    }

    /** By name. The first of them founds the shard. */
    List<String> founders() {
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
    boolean continues(ShardSettings other) {
        return folder.equals(other.folder)
                && snapshotBytes == other.snapshotBytes
                && isAlone() == other.isAlone()
                && (isAlone() || hasKeysOf(other))
                && plan.map(ClusterPlan::insecureNetwork).equals(other.plan.map(ClusterPlan::insecureNetwork))
                && members.stream()
                        .allMatch(member -> other.members.stream()
                                .allMatch(was -> !was.name().equals(member.name()) || was.equals(member)));
    }

    private boolean hasKeysOf(ShardSettings other) {
        try {
            return keys().equals(other.keys());
        } catch (Trouble e) {
            return false;
        }
    }

    RaftPeer peer(String member) {
        RaftPeer.Builder peer = RaftPeer.newBuilder().setId(member);
        members.stream()
                .filter(listed -> listed.name().equals(member))
                .forEach(listed ->
                        peer.setAddress((listed.host().contains(":") ? "[" + listed.host() + "]" : listed.host()) + ":"
                                + (listed.port() + PORT_OFFSET)));
        return peer.build();
    }

    List<RaftPeer> peers(Collection<String> names) {
        return names.stream().map(this::peer).toList();
    }
}

package io.belfry.shard.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.protocol.GroupInfoReply;
import org.apache.ratis.protocol.RaftGroupId;
import org.jspecify.annotations.Nullable;

/**
 * How a member without data comes by the shard, and how one with data notices that it is in the wrong cluster. A shard is
 * founded only when every first voter says that it holds none: a mere majority could be two new disks, beside a member
 * that has all the data and is away.
 */
record Search(Peers peers) {
    /** Either the identity to take, or what is still being waited for. */
    record Finding(@Nullable Identity identity, String awaited) {}

    Finding next() {
        ShardSettings settings = peers.settings();
        Map<String, List<RaftGroupId>> holdings = peers.holdings(settings.others());
        List<Identity> joinable = new ArrayList<>();
        holdings.forEach((member, groups) -> groups.forEach(
                group -> peers.info(member, group).flatMap(this::toJoin).ifPresent(joinable::add)));
        if (!joinable.isEmpty()) {
            return new Finding(
                    Collections.max(joinable, Comparator.comparingLong(each -> holders(holdings, each.groupId()))), "");
        }
        if (holdings.values().stream().anyMatch(groups -> !groups.isEmpty())) {
            return new Finding(null, "This member gets the data once the other voters have a leader.");
        }
        List<String> founders = settings.founders();
        List<String> silent = founders.stream()
                .filter(name -> !name.equals(settings.memberName()) && !holdings.containsKey(name))
                .toList();
        if (silent.isEmpty() && founders.get(0).equals(settings.memberName())) {
            return new Finding(identity(UUID.randomUUID(), founders), "");
        }
        return new Finding(
                null,
                "This member has no data yet. A new shard needs all of its first voters, and waits for "
                        + String.join(", ", silent.isEmpty() ? founders.subList(0, 1) : silent) + ".");
    }

    /**
     * Says how this member's shard is not the cluster's, if it is not: more of the listed members hold another, or as many
     * with all heard from, or nobody else holds this one and the other has more members.
     *
     * @param ownMembers how many this one has, or 0 while that is not known
     */
    Optional<String> foreignness(RaftGroupId own, int ownMembers) {
        ShardSettings settings = peers.settings();
        Map<String, List<RaftGroupId>> holdings = peers.holdings(settings.others());
        long company = holders(holdings, own);
        long enough = company + (holdings.size() == settings.others().size() ? 1 : 2);
        for (Map.Entry<String, List<RaftGroupId>> holding : holdings.entrySet()) {
            for (RaftGroupId group : holding.getValue()) {
                if (!group.equals(own)
                        && (holders(holdings, group) >= enough
                                || (company == 0
                                        && peers.info(holding.getKey(), group)
                                                .filter(info -> ownMembers > 0
                                                        && info.getGroup()
                                                                        .getPeers()
                                                                        .size()
                                                                > ownMembers)
                                                .isPresent()))) {
                    return Optional.of(
                            "its id is " + own.getUuid() + ", and " + holding.getKey() + " has " + group.getUuid());
                }
            }
        }
        return Optional.empty();
    }

    /** Without a leader, a new disk may join only a shard with no log yet. Its vote could else elect one that is behind. */
    private Optional<Identity> toJoin(GroupInfoReply info) {
        UUID cluster = info.getRaftGroupId().getUuid();
        if (info.getRoleInfoProto().getRole() == RaftPeerRole.LEADER) {
            return Optional.of(identity(cluster, List.of()));
        }
        List<String> voters = info.getGroup().getPeers().stream()
                .map(peer -> peer.getId().toString())
                .sorted()
                .toList();
        boolean founding = !info.getLogInfoProto().hasLastEntry()
                && !info.getLogInfoProto().hasLastSnapshot();
        return founding && voters.contains(peers.settings().memberName())
                ? Optional.of(identity(cluster, voters))
                : Optional.empty();
    }

    private Identity identity(UUID cluster, List<String> founders) {
        return new Identity(
                cluster, peers.settings().clusterName(), peers.settings().memberName(), founders);
    }

    private static long holders(Map<String, List<RaftGroupId>> holdings, RaftGroupId group) {
        return holdings.values().stream()
                .filter(groups -> groups.contains(group))
                .count();
    }
}

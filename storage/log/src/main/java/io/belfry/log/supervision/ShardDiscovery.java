package io.belfry.log.supervision;

import io.belfry.log.disk.FormerFolder;
import io.belfry.log.disk.ReplicaIdentity;
import io.belfry.log.internal.LogSettings;
import io.belfry.log.ratis.Abstention;
import io.belfry.log.ratis.GroupIds;
import io.belfry.log.ratis.PeerClient;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.protocol.GroupInfoReply;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.protocol.TermIndex;
import org.jspecify.annotations.Nullable;

/**
 * How a member without data comes by the shard, and how one with data notices that it is in the wrong cluster. The default shard is
 * founded only when every first voter says that it holds none: a mere majority could be two new disks, beside a member
 * that has all the data and is away.
 */
record ShardDiscovery(PeerClient peers) {
    /**
     * Either the identity to take, or what is still being waited for.
     *
     * @param isNew whether no voter has an entry yet, so that this member can have forgotten none
     */
    record Finding(@Nullable ReplicaIdentity identity, boolean isNew, String awaited) {
        static Finding waitFor(String what) {
            return new Finding(null, false, what);
        }
    }

    Finding next() {
        LogSettings settings = peers.settings();
        Optional<UUID> placed = GroupIds.placed(settings);
        if (settings.placement().filter(placement -> !placement.founded()).isPresent()) {
            return new Finding(identity(placed.orElseThrow(), settings.founders()), true, "");
        }
        var setAside = new FormerFolder(settings.usualFolder()).setAsideBy(settings.folder());
        Map<String, List<RaftGroupId>> holdings = peers.holdings(settings.others());
        Optional<RaftGroupId> shard = holdings.values().stream()
                .flatMap(List::stream)
                .filter(group -> placed.isEmpty() || placed.get().equals(group.getUuid()))
                .filter(group -> setAside.isEmpty() || setAside.get().cluster().equals(group.getUuid()))
                .max(Comparator.comparingLong(group -> holders(holdings, group)));
        if (shard.isPresent()) {
            return join(shard.get(), holdings);
        }
        if (setAside.isPresent()) {
            return Finding.waitFor(setAside.get().advice(settings.folder()));
        }
        if (placed.isPresent()) {
            return Finding.waitFor(
                    "This member has none of the shard's data, and nor has any that answers. Start one that has, or restore a backup.");
        }
        List<String> founders = settings.founders();
        List<String> silent = founders.stream()
                .filter(name -> !name.equals(settings.memberName()) && !holdings.containsKey(name))
                .toList();
        if (silent.isEmpty() && founders.get(0).equals(settings.memberName())) {
            return new Finding(identity(UUID.randomUUID(), founders), true, "");
        }
        return Finding.waitFor("This member has no data yet. A new shard needs all of its first voters, and waits for "
                + String.join(", ", silent.isEmpty() ? founders.subList(0, 1) : silent) + ".");
    }

    /**
     * Why this member's shard belongs to another cluster, if so. It does if more listed members hold another shard, or as many do and all
     * have answered, or nobody else holds this one and the other has more members.
     *
     * @param ownMembers how many this one has, or 0 while that is not known
     */
    Optional<String> foreignness(RaftGroupId own, int ownMembers) {
        LogSettings settings = peers.settings();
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

    /** Without a leader only a member of the group joins, since it may be needed to elect one. Ratis's answer does not tell
     * voters from others, so all count as voters until the log says. */
    private Finding join(RaftGroupId group, Map<String, List<RaftGroupId>> holdings) {
        String self = peers.settings().memberName();
        List<String> holders = holdings.keySet().stream()
                .filter(member -> holdings.getOrDefault(member, List.of()).contains(group))
                .toList();
        List<GroupInfoReply> infos = holders.stream()
                .flatMap(member -> peers.info(member, group).stream())
                .toList();
        if (infos.stream().anyMatch(info -> info.getRoleInfoProto().getRole() == RaftPeerRole.LEADER)) {
            return new Finding(identity(group.getUuid(), List.of()), false, "");
        }
        List<String> voters = infos.stream()
                .max(Comparator.comparingLong(info ->
                        Abstention.endOfLog(info).map(TermIndex::getIndex).orElse(-1L)))
                .stream()
                .flatMap(info -> info.getGroup().getPeers().stream())
                .map(peer -> peer.getId().toString())
                .sorted()
                .toList();
        if (!voters.contains(self)) {
            return Finding.waitFor("This member gets the data once the other voters have a leader.");
        }
        boolean isNew = infos.size() == holders.size()
                && infos.stream().allMatch(info -> Abstention.endOfLog(info).isEmpty())
                && voters.stream().allMatch(voter -> voter.equals(self) || holdings.containsKey(voter));
        return new Finding(identity(group.getUuid(), voters), isNew, "");
    }

    private ReplicaIdentity identity(UUID cluster, List<String> founders) {
        return new ReplicaIdentity(
                cluster, peers.settings().clusterName(), peers.settings().memberName(), founders);
    }

    private static long holders(Map<String, List<RaftGroupId>> holdings, RaftGroupId group) {
        return holdings.values().stream()
                .filter(groups -> groups.contains(group))
                .count();
    }
}

package io.belfry.impl.gossip;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * How a member that has just started learns of the instances that no bucket of a reachable member holds: those that
 * have just closed, and those on members that are away. The registry locks it.
 *
 * @param peers the registry's, by name
 */
record JoinBriefings(String self, Map<String, GossipPeer> peers, CoverageTracker coverage, RegistryListener listener) {
    /**
     * The inquiry to send a peer, if one is needed. It waits until the peer's bucket is synced, so that an instance which closes there
     * meanwhile is in either the bucket or the answer.
     */
    Optional<GossipMessage> inquiry(GossipPeer to) {
        return coverage.hasUnknown() && to.synced && to.answersInquiries()
                ? Optional.of(new GossipMessage.Inquiry(coverage.unknown(), !to.briefed))
                : Optional.empty();
    }

    GossipMessage answer(GossipPeer from, GossipMessage.Inquiry inquiry, long now) {
        Set<String> absent = new TreeSet<>();
        List<String> running = new ArrayList<>();
        for (String member : inquiry.members()) {
            GossipPeer peer = peers.get(member);
            if (peer != null && peer.link.isUsable()) {
                running.add(member);
            } else if (!coverage.isUnknown(member) && !member.equals(self)) {
                absent.add(member);
            }
        }
        // One that runs may restart before the inquirer has met it, and its next run knows nothing of these instances.
        Set<String> atRisk = new HashSet<>(inquiry.first() ? peers.keySet() : running);
        atRisk.remove(from.link.member());
        return new GossipMessage.Briefing(
                inquiry.first(), List.copyOf(absent), running, listener.absentInstances(absent, atRisk, now), now);
    }

    void take(GossipPeer from, GossipMessage.Briefing briefing) {
        Set<String> vouched = new HashSet<>(briefing.absent());
        vouched.removeIf(member -> !coverage.isUnknown(member) || isSynced(member));
        for (AbsentInstance instance : briefing.instances()) {
            String member = instance.member();
            if (instance.closed() || isSynced(member)) {
                listener.heardOf(new AbsentInstance(
                        member, instance.entry(), instance.closed() ? instance.since() : briefing.now(), true));
            } else if (vouched.contains(member) && !listener.heardOf(instance)) {
                vouched.remove(member);
            }
        }
        vouched.forEach(coverage::know);
        briefing.running().forEach(coverage::seenRunning);
        from.briefed |= briefing.first();
    }

    private boolean isSynced(String member) {
        GossipPeer peer = peers.get(member);
        return peer != null && peer.synced;
    }
}

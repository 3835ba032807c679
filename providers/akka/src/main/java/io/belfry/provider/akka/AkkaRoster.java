package io.belfry.provider.akka;

import akka.actor.ActorRef;
import akka.actor.Address;
import akka.cluster.Cluster;
import akka.cluster.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Akka's membership at one moment, under Belfry's names.
 *
 * @param uids the members that are not down, this one included
 * @param inTouch the addresses of the others that answer heartbeats and count this node as a member too
 * @param receivers those of them that frames may go to
 * @param senders whose frames are accepted
 * @param clashes a sentence for each name that is used twice
 */
record AkkaRoster(
        Set<Long> uids,
        Rank rank,
        Set<Address> inTouch,
        Map<String, ActorRef> receivers,
        Map<ActorRef, String> senders,
        List<String> clashes) {

    private static final String NAME_ROLE = "member:";

    /** The role by which a member's name travels in Akka's gossip. */
    static String role(String name) {
        return NAME_ROLE + name;
    }

    /** Takes the members oldest first, because of two nodes with one name the older keeps it. */
    static AkkaRoster of(Cluster cluster, String ownName, List<Member> members, Set<Member> missed, AkkaPeers peers) {
        long ownUid = cluster.selfUniqueAddress().longUid();
        long lowestUid = ownUid;
        var uids = new HashSet<Long>();
        var inTouch = new HashSet<Address>();
        var holders = new HashMap<String, Address>();
        var receivers = new HashMap<String, ActorRef>();
        var senders = new HashMap<ActorRef, String>();
        var clashes = new ArrayList<String>();
        boolean displaced = false;
        for (Member member : members) {
            if (Downing.isDown(member)) {
                continue;
            }
            long uid = member.uniqueAddress().longUid();
            uids.add(uid);
            if (uid == ownUid) {
                displaced = !claim(ownName, member.address(), holders, clashes);
                continue;
            }
            // Our own detector, not the gossiped verdict, which calls a member unreachable if anyone misses it.
            boolean answers = cluster.failureDetector().isAvailable(member.address());
            AkkaPeer peer = peers.ours(uid);
            if (peer == null || !peer.greeting().members().contains(ownUid)) {
                // Not yet in touch, but it holds its name: a newcomer must not use that even for a moment.
                if (answers && !peers.hasLeft(uid) && !missed.contains(member)) {
                    nameOf(member).ifPresent(name -> claim(name, member.address(), holders, clashes));
                }
            } else if (!answers) {
                // After a pause, its frames can arrive ahead of its next heartbeat.
                senders.put(peer.actor(), peer.name());
            } else {
                inTouch.add(member.address());
                lowestUid = Math.min(lowestUid, uid);
                if (claim(peer.name(), member.address(), holders, clashes)) {
                    receivers.put(peer.name(), peer.actor());
                }
            }
        }
        senders.values().removeIf(holders::containsKey);
        receivers.forEach((name, actor) -> senders.put(actor, name));
        if (displaced) {
            receivers.clear();
            senders.clear();
        }
        return new AkkaRoster(
                Set.copyOf(uids), new Rank(inTouch.size() + 1, lowestUid), inTouch, receivers, senders, clashes);
    }

    private static Optional<String> nameOf(Member member) {
        return member.getRoles().stream()
                .filter(role -> role.startsWith(NAME_ROLE))
                .map(role -> role.substring(NAME_ROLE.length()))
                .findAny();
    }

    private static boolean claim(String name, Address address, Map<String, Address> holders, List<String> clashes) {
        Address holder = holders.putIfAbsent(name, address);
        if (holder != null) {
            clashes.add(
                    "Two nodes are named %s, at %s and at %s. The second is left out until it has a name of its own."
                            .formatted(name, AkkaEngine.hostAndPort(holder), AkkaEngine.hostAndPort(address)));
        }
        return holder == null;
    }
}

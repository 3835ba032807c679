package io.belfry.provider.akka;

import akka.actor.ActorRef;
import akka.actor.Address;
import io.belfry.provider.akka.Signal.Greeting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who has greeted this actor system, members or not. Confined to the actor. */
final class AkkaPeers {
    /**
     * How long not to greet a quarantined address. Akka ignores a member that it has removed until some seconds pass without traffic, so we
     * keep quiet for longer. Otherwise two sides that removed each other would stay apart for good.
     */
    private static final int HUSH_TICKS = Ticks.inSeconds(6);

    private static final int RECENT_TICKS = Ticks.inSeconds(2);
    private static final int FORGET_TICKS = Ticks.inSeconds(10);
    private static final int MAX_PEERS = 1024;

    private final String cluster;
    private final Map<Long, AkkaPeer> byUid = new HashMap<>();
    private final Map<Address, Long> hushedUntil = new HashMap<>();

    AkkaPeers(String cluster) {
        this.cluster = cluster;
    }

    void greeted(ActorRef actor, Greeting greeting, long now) {
        AkkaPeer known = byUid.get(greeting.uid());
        if (known == null ? byUid.size() < MAX_PEERS : !known.left()) {
            byUid.put(greeting.uid(), new AkkaPeer(actor, greeting, now, false));
        }
        hushedUntil.remove(actor.path().address());
    }

    void left(long uid) {
        byUid.computeIfPresent(uid, (key, peer) -> new AkkaPeer(peer.actor(), peer.greeting(), peer.heardAt(), true));
    }

    boolean hasLeft(long uid) {
        AkkaPeer peer = byUid.get(uid);
        return peer != null && peer.left();
    }

    void quarantined(Address address, long now) {
        hushedUntil.put(address, now + HUSH_TICKS);
    }

    boolean mayGreet(Address address) {
        return !hushedUntil.containsKey(address);
    }

    void forgetSilent(Set<Long> members, long now) {
        byUid.values().removeIf(peer -> now - peer.heardAt() > FORGET_TICKS && !members.contains(peer.uid()));
        hushedUntil.values().removeIf(until -> until <= now);
    }

    /** The node with that uid, if it is of our cluster and has not left. */
    @Nullable
    AkkaPeer ours(long uid) {
        AkkaPeer peer = byUid.get(uid);
        return peer != null && isOurs(peer) ? peer : null;
    }

    /** The nodes of our cluster that were heard just now. */
    List<AkkaPeer> recent(long now) {
        return byUid.values().stream()
                .filter(peer -> isOurs(peer) && now - peer.heardAt() <= RECENT_TICKS)
                .toList();
    }

    List<AkkaPeer> present() {
        return byUid.values().stream().filter(peer -> !peer.left()).toList();
    }

    /** Describes each listed address at which the node has another name or cluster than the member list says. */
    List<String> misplaced(Map<Address, String> listed) {
        var latest = new HashMap<Address, AkkaPeer>();
        for (AkkaPeer peer : byUid.values()) {
            latest.merge(peer.address(), peer, (one, other) -> one.heardAt() > other.heardAt() ? one : other);
        }
        var problems = new ArrayList<String>();
        listed.forEach((address, name) -> {
            AkkaPeer peer = latest.get(address);
            if (peer == null || peer.left()) {
                return;
            }
            if (!isOurs(peer)) {
                problems.add(("The node at %s, listed as %s, belongs to cluster %s, not %s, and is ignored."
                                + " Correct the member list or its cluster name.")
                        .formatted(
                                AkkaEngine.hostAndPort(address),
                                name,
                                peer.greeting().cluster(),
                                cluster));
            } else if (!peer.name().equals(name)) {
                problems.add("The node at %s, listed as %s, calls itself %s. Correct the member list or its name."
                        .formatted(AkkaEngine.hostAndPort(address), name, peer.name()));
            }
        });
        return problems;
    }

    private boolean isOurs(AkkaPeer peer) {
        return !peer.left() && peer.greeting().cluster().equals(cluster);
    }
}

package io.belfry.provider.hazelcast;

import com.hazelcast.cluster.Address;
import com.hazelcast.cluster.Member;
import io.belfry.spi.ProxyListener;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The other members of one Hazelcast instance, by the names that the broker knows. Safe for any thread. */
final class Roster {
    private static final class Peer {
        final String name;

        /** Confined to the one thread that runs operations. */
        long lastNumber;

        Peer(String name) {
            this.name = name;
        }
    }

    private final ProxyListener listener;
    private final Map<UUID, Peer> senders = new ConcurrentHashMap<>();
    private volatile Map<String, Address> addresses = Map.of();

    Roster(ProxyListener listener) {
        this.listener = listener;
    }

    /** Takes Hazelcast's members, oldest first. Of two with one name, the later reaches nobody and nobody reaches it. */
    synchronized void update(Collection<Member> members) {
        Map<String, Member> owners = new HashMap<>();
        members.forEach(member -> Profile.of(member).ifPresent(profile -> owners.putIfAbsent(profile.name(), member)));
        if (!owners.values().removeIf(Member::localMember)) {
            owners.clear();
        }

        Map<String, Address> next = new HashMap<>();
        owners.forEach((name, member) -> {
            next.put(name, member.getAddress());
            senders.putIfAbsent(member.getUuid(), new Peer(name));
        });
        senders.keySet().retainAll(owners.values().stream().map(Member::getUuid).collect(Collectors.toSet()));
        boolean changed = !next.keySet().equals(addresses.keySet());
        addresses = next;
        if (changed) {
            listener.onReachable(Set.copyOf(next.keySet()));
        }
    }

    @Nullable
    Address addressOf(String member) {
        return addresses.get(member);
    }

    /** When Hazelcast replaces a connection, the new one can overtake the old. What was overtaken counts as lost. */
    void deliver(UUID sender, long number, byte[] frame) {
        Peer peer = senders.get(sender);
        if (peer != null && number > peer.lastNumber) {
            peer.lastNumber = number;
            listener.onFrame(peer.name, frame);
        }
    }
}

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
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The other members of one Hazelcast instance, by the names that the broker knows. Safe for any thread. */
final class HazelcastRoster {
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final class Peer {
        final String name;
        volatile long heardAt;

        /** Whether Hazelcast has had its heartbeat lately. For the thread that updates. */
        boolean vouchedFor;

        /** Confined to the one thread that runs operations. */
        long lastNumber;

        Peer(String name, long now) {
            this.name = name;
            this.heardAt = now;
        }
    }

    private final ProxyListener listener;
    private final LongSupplier nanos;
    private final Map<UUID, Peer> senders = new ConcurrentHashMap<>();
    private volatile Map<String, Address> addresses = Map.of();

    HazelcastRoster(ProxyListener listener, LongSupplier nanos) {
        this.listener = listener;
        this.nanos = nanos;
    }

    /** Has the next update count a member as heard. */
    synchronized void vouchFor(UUID member) {
        Peer peer = senders.get(member);
        if (peer != null) {
            peer.vouchedFor = true;
        }
    }

    /** Takes Hazelcast's members, oldest first. Of two with one name, the later is cut off from all. A long-silent one is unreachable. */
    synchronized void update(Collection<Member> members) {
        Map<String, Member> owners = new HashMap<>();
        members.forEach(member -> Profile.of(member).ifPresent(profile -> owners.putIfAbsent(profile.name(), member)));
        if (!owners.values().removeIf(Member::localMember)) {
            owners.clear();
        }

        long now = nanos.getAsLong();
        Map<String, Address> next = new HashMap<>();
        owners.forEach((name, member) -> {
            Peer peer = senders.computeIfAbsent(member.getUuid(), unused -> new Peer(name, now));
            if (peer.vouchedFor || now - peer.heardAt < SILENCE_NANOS) {
                next.put(name, member.getAddress());
            }
            peer.vouchedFor = false;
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
        if (peer == null) {
            return;
        }
        peer.heardAt = nanos.getAsLong();
        if (number > peer.lastNumber) {
            peer.lastNumber = number;
            listener.onFrame(peer.name, frame);
        }
    }
}

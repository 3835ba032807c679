package io.belfry.impl.gossip;

import io.belfry.dispatcher.internal.link.LinkTable;
import io.belfry.dispatcher.internal.link.MemberLink;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each member's copies of the buckets up to date: by deltas, and by a snapshot where a digest shows a gap. The registry locks it.
 *
 * @param peers a live view
 */
record BucketReplicas(
        LinkTable links,
        SubscriptionBucket own,
        Map<String, GossipPeer> peers,
        RegistryListener listener,
        SpreadWaiters spreading,
        Function<GossipMessage, byte[]> encoder) {
    void handle(GossipPeer from, GossipMessage gossip, long now) {
        if (gossip instanceof GossipMessage.Added added) {
            onDelta(from, added.version(), () -> from.bucket.add(added.entry(), now));
        } else if (gossip instanceof GossipMessage.Removed removed) {
            onDelta(from, removed.version(), () -> from.bucket.remove(removed.number(), removed.forGood(), now));
        } else if (gossip instanceof GossipMessage.Claimed claimed) {
            onDelta(
                    from,
                    claimed.version(),
                    () -> from.bucket.claim(claimed.number(), claimed.stamp(), claimed.keys()));
        } else if (gossip instanceof GossipMessage.Released released) {
            onDelta(from, released.version(), () -> from.bucket.release(released.number(), released.keys()));
        } else if (gossip instanceof GossipMessage.Digest digest) {
            digest.stamps().forEach(stamp -> onStamp(from, stamp));
        } else if (gossip instanceof GossipMessage.Fetch fetch) {
            onFetch(from, fetch, now);
        } else if (gossip instanceof GossipMessage.Snapshot snapshot) {
            onSnapshot(from, snapshot, now);
        }
    }

    private void onDelta(GossipPeer from, long version, Runnable change) {
        if (version == from.bucket.version() + 1) {
            change.run();
            sendDigest(from);
        } else if (version > from.bucket.version()) {
            fetch(from, from);
        }
    }

    private void onStamp(GossipPeer from, BucketVersion stamp) {
        if (stamp.member().equals(links.self().member())) {
            if (stamp.incarnation() == links.self().incarnation() && stamp.version() > from.knowsOurs) {
                from.knowsOurs = stamp.version();
                spreading.reached(knownEverywhere());
            }
            return;
        }
        GossipPeer owner = peers.get(stamp.member());
        if (owner == null) {
            return;
        }
        boolean firstHand = owner.equals(from);
        if (!owner.bucket.isBehind(stamp)) {
            owner.synced |= firstHand;
        } else if (firstHand || !owner.link.isUsable()) {
            fetch(owner, from);
        }
    }

    private void onFetch(GossipPeer from, GossipMessage.Fetch fetch, long now) {
        SubscriptionBucket bucket = bucketOf(fetch.member());
        if (bucket != null) {
            from.link.sendControl(
                    encoder.apply(bucket.snapshot(listener.absentInstances(Set.of(), Set.of(), now), now)));
        }
    }

    private void onSnapshot(GossipPeer from, GossipMessage.Snapshot snapshot, long now) {
        GossipPeer owner = peers.get(snapshot.stamp().member());
        if (owner != null && owner.bucket.isBehind(snapshot.stamp())) {
            owner.bucket.replace(snapshot.stamp().version(), snapshot.entries(), snapshot.claims(), now);
            snapshot.closed().stream().filter(AbsentInstance::closed).forEach(listener::heardOf);
            owner.synced |= owner.equals(from);
            owner.fetchedThisRound = false;
            sendDigest(owner);
        }
    }

    private void fetch(GossipPeer owner, GossipPeer from) {
        if (!owner.fetchedThisRound) {
            owner.fetchedThisRound = true;
            from.link.sendControl(encoder.apply(new GossipMessage.Fetch(owner.link.member())));
        }
    }

    long knownEverywhere() {
        long known = own.version();
        for (MemberLink link : links.all()) {
            if (link.isPresent()) {
                GossipPeer peer = peerAt(link);
                known = Math.min(known, peer == null ? 0 : peer.knowsOurs);
            }
        }
        return known;
    }

    @Nullable
    GossipPeer peerAt(MemberLink link) {
        GossipPeer peer = peers.get(link.member());
        return peer != null && peer.link.equals(link) ? peer : null;
    }

    @Nullable
    SubscriptionBucket bucketOf(String member) {
        GossipPeer peer = peers.get(member);
        if (peer != null) {
            return peer.bucket;
        }
        return member.equals(links.self().member()) ? own : null;
    }

    void sendDigest(GossipPeer to) {
        to.link.sendControl(encoder.apply(new GossipMessage.Digest(List.of(own.stamp(), to.bucket.stamp()))));
    }

    void tellAll(GossipMessage gossip) {
        byte[] message = encoder.apply(gossip);
        peers.values().forEach(peer -> peer.link.sendControl(message));
    }
}

package io.belfry.impl.gossip;

import io.belfry.dispatcher.internal.link.Identity;
import io.belfry.dispatcher.internal.link.Link;
import io.belfry.dispatcher.internal.wire.WireReader;
import io.belfry.dispatcher.internal.wire.WireWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every member's bucket, as far as this member knows. A change is pushed at once as a delta, and digests of versions
 * repair what was lost. A member's bucket lives exactly as long as the link to it: gossip from others can bring it up
 * to date, but only its owner can bring it back. Safe for any thread.
 */
public final class GlobalSubscriptionRegistry {
    /** A subscription takes about 1.5 KB on its own member, and less on each other. */
    private static final int MAX_OWN =
            (int) Math.min(Bucket.MAX_ENTRIES, Runtime.getRuntime().maxMemory() / 4096);

    /** Leads the control messages that are the registry's. */
    public static final int TOPIC = 1;

    /** Another member, as gossip sees it. */
    private static final class Peer {
        final Link link;
        final Bucket bucket;

        /** The version of this member's bucket that it has acknowledged. */
        long knowsOurs;

        /** Whether its bucket has caught up with what it said of it, at least once. */
        boolean synced;

        boolean fetchedThisRound;

        Peer(Link link, RegistryListener listener) {
            this.link = link;
            this.bucket = new Bucket(link.member(), link.incarnation(), link, listener);
        }
    }

    private final Identity self;
    private final Supplier<Collection<Link>> links;
    private final RegistryListener listener;
    private final Bucket own;
    private final NavigableMap<String, Peer> peers = new TreeMap<>();
    private final Spreading spreading;
    private int rounds;

    public GlobalSubscriptionRegistry(
            Identity self, Supplier<Collection<Link>> links, RegistryListener listener, Executor callbacks) {
        this.self = self;
        this.links = links;
        this.listener = listener;
        this.own = new Bucket(self.member(), self.incarnation(), null, listener);
        this.spreading = new Spreading(callbacks);
    }

    /** An age for a new entry: the time, or later if some known entry says so. */
    public synchronized long nextSince(long nowMillis) {
        long latest = own.latestSince();
        for (Peer peer : peers.values()) {
            latest = Math.max(latest, peer.bucket.latestSince());
        }
        return Math.max(nowMillis, latest + 1);
    }

    /** Adds a subscription of this member's, and returns the version that has it. */
    public synchronized long add(SubscriptionEntry entry) {
        if (own.size() >= MAX_OWN || !own.hasRoomFor(entry)) {
            throw new IllegalStateException("This member has reached its limit of " + MAX_OWN + " subscriptions, or of "
                    + Bucket.MAX_BYTES + " bytes for their names and filters. Close some.");
        }
        own.add(entry);
        tellAll(new Rumour.Added(own.version(), entry));
        return own.version();
    }

    public synchronized void remove(long number) {
        if (own.contains(number)) {
            own.remove(number);
            tellAll(new Rumour.Removed(own.version(), number));
        }
    }

    /** Completes when every member that is present knows this version of this member's bucket. */
    public synchronized CompletionStage<Void> spread(long version) {
        return spreading.of(version, knownEverywhere());
    }

    /** Whether a member's subscriptions are known here. */
    public synchronized boolean isSynced(String member) {
        Peer peer = peers.get(member);
        return peer != null && peer.synced;
    }

    public synchronized int subscriptionsOf(String member) {
        Bucket bucket = bucketOf(member);
        return bucket == null ? 0 : bucket.size();
    }

    public synchronized void onEstablished(Link link) {
        peers.put(link.member(), new Peer(link, listener));
    }

    public synchronized void onChanged(Link link) {
        Peer peer = peerAt(link);
        if (peer != null) {
            peer.fetchedThisRound = false;
            sendDigest(peer);
        }
        spreading.reached(knownEverywhere());
    }

    public synchronized void onClosed(Link link) {
        Peer peer = peerAt(link);
        if (peer != null) {
            peers.remove(link.member());
            peer.bucket.replace(0, List.of());
        }
        spreading.reached(knownEverywhere());
    }

    public void onMessage(Link link, WireReader message) {
        Rumour rumour = Rumour.read(message);
        synchronized (this) {
            Peer from = peerAt(link);
            if (from == null) {
                return;
            }
            if (rumour instanceof Rumour.Added added) {
                onDelta(from, added.version(), () -> from.bucket.add(added.entry()));
            } else if (rumour instanceof Rumour.Removed removed) {
                onDelta(from, removed.version(), () -> from.bucket.remove(removed.number()));
            } else if (rumour instanceof Rumour.Digest digest) {
                digest.stamps().forEach(stamp -> onStamp(from, stamp));
            } else if (rumour instanceof Rumour.Fetch fetch) {
                onFetch(from, fetch);
            } else if (rumour instanceof Rumour.Snapshot snapshot) {
                onSnapshot(from, snapshot);
            }
        }
    }

    /** Tells every member the versions that concern it, and one member in turn the versions of all. */
    public synchronized void gossip() {
        int turn = peers.isEmpty() ? 0 : Math.floorMod(rounds++, peers.size());
        for (Peer peer : peers.values()) {
            peer.fetchedThisRound = false;
            if (turn-- == 0) {
                List<Stamp> all = new ArrayList<>(List.of(own.stamp()));
                peers.values().forEach(each -> all.add(each.bucket.stamp()));
                peer.link.sendControl(encode(new Rumour.Digest(all)));
            } else {
                sendDigest(peer);
            }
        }
    }

    public synchronized void close() {
        spreading.abandon();
    }

    private void onDelta(Peer from, long version, Runnable change) {
        if (version == from.bucket.version() + 1) {
            change.run();
            sendDigest(from);
        } else if (version > from.bucket.version()) {
            fetch(from, from);
        }
    }

    private void onStamp(Peer from, Stamp stamp) {
        if (stamp.member().equals(self.member())) {
            if (stamp.incarnation() == self.incarnation() && stamp.version() > from.knowsOurs) {
                from.knowsOurs = stamp.version();
                spreading.reached(knownEverywhere());
            }
            return;
        }
        Peer owner = peers.get(stamp.member());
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

    private void onFetch(Peer from, Rumour.Fetch fetch) {
        Bucket bucket = bucketOf(fetch.member());
        if (bucket != null) {
            from.link.sendControl(encode(bucket.snapshot()));
        }
    }

    private void onSnapshot(Peer from, Rumour.Snapshot snapshot) {
        Peer owner = peers.get(snapshot.stamp().member());
        if (owner != null && owner.bucket.isBehind(snapshot.stamp())) {
            owner.bucket.replace(snapshot.stamp().version(), snapshot.entries());
            owner.synced |= owner.equals(from);
            owner.fetchedThisRound = false;
            sendDigest(owner);
        }
    }

    private static void fetch(Peer owner, Peer from) {
        if (!owner.fetchedThisRound) {
            owner.fetchedThisRound = true;
            from.link.sendControl(encode(new Rumour.Fetch(owner.link.member())));
        }
    }

    private long knownEverywhere() {
        long known = own.version();
        for (Link link : links.get()) {
            if (link.isPresent()) {
                Peer peer = peerAt(link);
                known = Math.min(known, peer == null ? 0 : peer.knowsOurs);
            }
        }
        return known;
    }

    private @Nullable Peer peerAt(Link link) {
        Peer peer = peers.get(link.member());
        return peer != null && peer.link.equals(link) ? peer : null;
    }

    private @Nullable Bucket bucketOf(String member) {
        Peer peer = peers.get(member);
        if (peer != null) {
            return peer.bucket;
        }
        return member.equals(self.member()) ? own : null;
    }

    private void sendDigest(Peer to) {
        to.link.sendControl(encode(new Rumour.Digest(List.of(own.stamp(), to.bucket.stamp()))));
    }

    private void tellAll(Rumour rumour) {
        byte[] message = encode(rumour);
        peers.values().forEach(peer -> peer.link.sendControl(message));
    }

    private static byte[] encode(Rumour rumour) {
        WireWriter out = new WireWriter().number(TOPIC);
        rumour.write(out);
        return out.toByteArray();
    }
}

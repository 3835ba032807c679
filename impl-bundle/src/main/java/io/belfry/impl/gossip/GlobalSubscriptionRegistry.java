package io.belfry.impl.gossip;

import io.belfry.dispatcher.internal.link.LinkTable;
import io.belfry.dispatcher.internal.link.MemberIdentity;
import io.belfry.dispatcher.internal.link.MemberLink;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.dispatcher.internal.wire.FrameWriter;
import io.belfry.impl.internal.BindingRouter;
import io.belfry.impl.internal.ClusterState;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.Platform;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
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
            (int) Math.min(SubscriptionBucket.MAX_ENTRIES, Runtime.getRuntime().maxMemory() / 4096);

    /** The first number of each control message that belongs to the registry. */
    public static final int TOPIC = 1;

    private final MemberIdentity self;
    private final LinkTable links;
    private final Platform platform;
    private final Supplier<Settings> settings;
    private final RegistryListener listener;
    private final SubscriptionBucket own;
    private final NavigableMap<String, GossipPeer> peers = new TreeMap<>();
    private final SpreadWaiters spreading;
    private final CoverageTracker coverage = new CoverageTracker();
    private final JoinBriefings joinBriefings;
    private final OwnClaims claims;
    private final BucketReplicas replicas;
    private final BindingDeputy deputy = new BindingDeputy();

    private boolean diskNearlyFull;
    private boolean memoryFull;

    private int rounds;

    public GlobalSubscriptionRegistry(
            LinkTable links,
            Platform platform,
            Supplier<Settings> settings,
            RegistryListener listener,
            Executor callbacks) {
        this.self = links.self();
        this.links = links;
        this.platform = platform;
        this.settings = settings;
        this.listener = listener;
        this.own = new SubscriptionBucket(self.member(), self.incarnation(), null, listener);
        this.spreading = new SpreadWaiters(callbacks, this::spread);
        this.replicas = new BucketReplicas(links, own, peers, listener, spreading, this::encode);
        this.claims = new OwnClaims(own, peers.values(), listener, replicas::tellAll);
        this.joinBriefings = new JoinBriefings(self.member(), peers, coverage, listener);
    }

    /** Takes the list of members from the settings. A non-null {@code refusal} says why they were refused at the start. */
    public synchronized void settingsChanged(@Nullable String refusal) {
        coverage.list(settings.get().others(), platform.nanoTime());
        coverage.refuseSettings(refusal);
        peers.values().forEach(this::noteAcquaintance);
        review();
    }

    /** Says whether this member's container has topics, whose bindings it then lacks until storage has reported. */
    public synchronized void expectBindings(boolean installed) {
        deputy.expectBindings(installed);
        review();
    }

    public synchronized void report(BindingRouter.Bindings now) {
        if (deputy.report(now)) {
            review();
            peers.values().forEach(replicas::sendDigest);
        }
    }

    /** Changes the number of bindings that have been declared on this member and have yet to come. */
    public synchronized void awaitBindings(int more) {
        deputy.await(more);
        review();
    }

    public synchronized boolean isStorageUp() {
        return deputy.isStorageUp();
    }

    public synchronized void reportDisk(boolean nearlyFull) {
        if (nearlyFull != diskNearlyFull) {
            diskNearlyFull = nearlyFull;
            peers.values().forEach(replicas::sendDigest);
        }
    }

    public synchronized void reportMemory(boolean full) {
        if (full != memoryFull) {
            memoryFull = full;
            peers.values().forEach(replicas::sendDigest);
        }
    }

    /** The storage status of each reachable member, this one included. */
    public synchronized Map<String, ClusterState.Status> statuses() {
        Map<String, ClusterState.Status> statuses = new TreeMap<>(Map.of(self.member(), status()));
        peers.values().stream()
                .filter(GossipPeer::isReachable)
                .forEach(peer -> statuses.put(peer.link.member(), peer.notice.status()));
        return statuses;
    }

    /** The timestamp for a new entry: the current time, or just after the newest known entry if that is later. */
    public synchronized long nextSince(long nowMillis) {
        long latest = own.latestSince();
        for (GossipPeer peer : peers.values()) {
            latest = Math.max(latest, peer.bucket.latestSince());
        }
        return Math.max(nowMillis, latest + 1);
    }

    /** Adds a subscription of this member's, and returns the version that has it. */
    public synchronized long add(SubscriptionEntry entry) {
        if (own.size() >= MAX_OWN || !own.hasRoomFor(entry)) {
            throw new IllegalStateException("This member has reached its limit of " + MAX_OWN + " subscriptions, or of "
                    + SubscriptionBucket.MAX_BYTES + " bytes for their names and filters. Close some.");
        }
        own.add(entry, platform.nanoTime());
        replicas.tellAll(new GossipMessage.Added(own.version(), entry));
        return own.version();
    }

    /** Adds the successor of a subscription, with that one's age and seat. The removal is for members of earlier releases. */
    public synchronized long replace(long number, SubscriptionEntry successor) {
        add(successor);
        own.remove(number, true, platform.nanoTime());
        replicas.tellAll(new GossipMessage.Removed(own.version(), number, true));
        return own.version();
    }

    /** With {@code forGood}, nobody waits for a successor. */
    public synchronized void remove(long number, boolean forGood) {
        if (own.contains(number)) {
            own.remove(number, forGood, platform.nanoTime());
            replicas.tellAll(new GossipMessage.Removed(own.version(), number, forGood));
        }
    }

    /** Claims keys for a subscription of this member's, later than every claim that is known here. */
    public synchronized CompletionStage<Void> claim(long number, Collection<String> keys) {
        claims.claim(number, keys, platform.currentTimeMillis());
        return spread(own.version());
    }

    /** Those of the keys that no instance of a subscription's group claims. */
    public synchronized List<String> unclaimed(long number, Collection<String> keys) {
        return own.contains(number)
                ? keys.stream()
                        .filter(key -> !listener.isClaimed(own.entry(number), key))
                        .toList()
                : List.of();
    }

    /** Tells the cluster that a subscription holds its group's lease, unless it has already. */
    public synchronized void claimLease(long number, String key, long token) {
        claims.claimLease(number, key, token);
    }

    public synchronized CompletionStage<Void> release(long number, Collection<String> keys) {
        claims.release(number, keys);
        return spread(own.version());
    }

    /** The keys that a subscription on any member claims. */
    public synchronized List<String> claimsOf(String member, long number) {
        SubscriptionBucket bucket = replicas.bucketOf(member);
        return bucket == null
                ? List.of()
                : List.copyOf(bucket.claims().of(number).keySet());
    }

    public synchronized int countClaims(String member, long number) {
        SubscriptionBucket bucket = replicas.bucketOf(member);
        return bucket == null ? 0 : bucket.claims().of(number).size();
    }

    public synchronized int countOwnClaims() {
        return own.claims().size();
    }

    public synchronized ClusterVersions versions() {
        Map<String, BucketVersion> buckets = new TreeMap<>(Map.of(self.member(), own.stamp()));
        List<MemberLink> taking = new ArrayList<>();
        for (GossipPeer peer : peers.values()) {
            if (peer.usable) {
                buckets.put(peer.link.member(), peer.bucket.stamp());
                if (!peer.synced || peer.answersInquiries()) {
                    taking.add(peer.link);
                }
            }
        }
        return new ClusterVersions(buckets, taking);
    }

    /** Whether this member's container has storage, running or not. */
    public synchronized boolean expectsStorage() {
        return deputy.expectsBindings();
    }

    /** Completes when every member that is present knows this version of this member's bucket. */
    public synchronized CompletionStage<Void> spread(long version) {
        return spreading.of(version, replicas.knownEverywhere());
    }

    /** Whether a member's subscriptions are known here, and routing has heard that its link is usable, which it does a moment late. */
    public synchronized boolean isRoutedTo(String member) {
        GossipPeer peer = peers.get(member);
        return peer != null && peer.synced && peer.usable;
    }

    public synchronized int subscriptionsOf(String member) {
        SubscriptionBucket bucket = replicas.bucketOf(member);
        return bucket == null ? 0 : bucket.size();
    }

    public synchronized void onEstablished(MemberLink link) {
        peers.put(link.member(), new GossipPeer(link, listener));
    }

    public synchronized void onChanged(MemberLink link) {
        GossipPeer peer = replicas.peerAt(link);
        if (peer != null) {
            peer.fetchedThisRound = false;
            replicas.sendDigest(peer);
            noteUsable(peer, link.isUsable());
        }
        review();
        spreading.reached(replicas.knownEverywhere());
    }

    public synchronized void onClosed(MemberLink link) {
        GossipPeer peer = replicas.peerAt(link);
        if (peer != null) {
            peers.remove(link.member());
            long now = platform.nanoTime();
            if (link.ending() == MemberLink.Ending.GIVEN_UP) {
                coverage.lose(link.member(), now);
            }
            listener.covers(judge(now));
            noteUsable(peer, false);
            peer.bucket.replace(
                    0,
                    List.of(),
                    Map.of(),
                    link.ending() == MemberLink.Ending.FORGOTTEN ? now - link.absentNanos() : now);
        }
        spreading.reached(replicas.knownEverywhere());
    }

    public void onMessage(MemberLink link, FrameReader message) {
        long now = platform.nanoTime();
        GossipMessage gossip = GossipMessage.read(message, now);
        if (gossip == null) {
            return;
        }
        StorageNotice notice = StorageNotice.read(message);
        synchronized (this) {
            GossipPeer from = replicas.peerAt(link);
            if (from == null) {
                return;
            }
            boolean wasSynced = from.synced;
            from.notice = notice;
            // Before the bucket changes: a member that stands in for this one's bindings closes them when it stops.
            if (deputy.name().equals(link.member()) && !notice.status().hasBindings()) {
                review();
            }
            handle(from, gossip, now);
            claims.releaseOutbid();
            if (from.synced && !wasSynced) {
                listener.met(link.member(), now);
                inquire(from);
            }
            noteAcquaintance(from);
            review();
        }
    }

    /** Ends the waits whose time is up. */
    public synchronized void tick() {
        long now = platform.nanoTime();
        long limit = settings.get().absenceLimit().toNanos();
        listener.expire(
                now - limit, now - Math.max(limit, settings.get().memberGrace().toNanos()));
        review();
    }

    /** Tells every member the versions that concern it, and one member in turn the versions of all. */
    public synchronized void gossip() {
        int turn = peers.isEmpty() ? 0 : Math.floorMod(rounds++, peers.size());
        for (GossipPeer peer : peers.values()) {
            peer.fetchedThisRound = false;
            if (turn-- == 0) {
                List<BucketVersion> all = new ArrayList<>(List.of(own.stamp()));
                peers.values().forEach(each -> all.add(each.bucket.stamp()));
                peer.link.sendControl(encode(new GossipMessage.Digest(all)));
            } else {
                replicas.sendDigest(peer);
            }
            inquire(peer);
        }
    }

    public synchronized void close() {
        spreading.abandon();
    }

    private void handle(GossipPeer from, GossipMessage gossip, long now) {
        if (gossip instanceof GossipMessage.Inquiry inquiry) {
            from.link.sendControl(encode(joinBriefings.answer(from, inquiry, now)));
        } else if (gossip instanceof GossipMessage.Briefing briefing) {
            joinBriefings.take(from, briefing);
        } else {
            replicas.handle(from, gossip, now);
        }
    }

    private void inquire(GossipPeer to) {
        joinBriefings.inquiry(to).ifPresent(inquiry -> to.link.sendControl(encode(inquiry)));
    }

    private void noteUsable(GossipPeer peer, boolean usable) {
        if (peer.usable != usable) {
            peer.usable = usable;
            listener.reaches(peer.link.member(), usable);
        }
    }

    private void noteAcquaintance(GossipPeer peer) {
        if (peer.synced && (peer.briefed || !peer.answersInquiries())) {
            coverage.know(peer.link.member());
        }
    }

    private void review() {
        listener.covers(judge(platform.nanoTime()));
        listener.commit();
    }

    private Coverage judge(long now) {
        deputy.review(peers.values());
        long reachable = coverage.hasUnknown()
                ? peers.values().stream().filter(GossipPeer::isReachable).count()
                : 0;
        return coverage.judge(now, settings.get(), links.hasSession(), reachable, deputy);
    }

    private ClusterState.Status status() {
        return new ClusterState.Status(ClusterState.LEVEL, deputy.hasCurrentBindings(), diskNearlyFull, memoryFull);
    }

    private byte[] encode(GossipMessage gossip) {
        FrameWriter out = new FrameWriter().number(TOPIC);
        gossip.write(out);
        new StorageNotice(own.version(), status()).write(out);
        return out.toByteArray();
    }
}

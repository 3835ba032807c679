package io.belfry.impl.gossip;

import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Makes and ends the claims of this member's subscriptions, within the cluster's limits. The registry locks it.
 *
 * @param peers a live view
 * @param tellAll sends a delta to every member
 */
record OwnClaims(
        SubscriptionBucket own,
        Collection<GossipPeer> peers,
        RegistryListener listener,
        Consumer<GossipMessage> tellAll) {
    private static final long ROOM =
            Math.min(BucketClaims.MAX_WEIGHT, Runtime.getRuntime().maxMemory() / 8);

    /** So that a burst of claims does not run ahead of the clock. */
    private static final int STAMPS_PER_MILLI = 1000;

    void claim(long number, Collection<String> keys, long nowMillis) {
        if (!own.contains(number)) {
            throw new IllegalStateException("The subscription has ended, so nothing was claimed.");
        }
        long count = sum(BucketClaims::size);
        long weight = sum(BucketClaims::weight);
        for (String key : keys) {
            SubscriptionEntry.checkClaimable(key);
            if (!own.claims().of(number).containsKey(key) && !listener.isClaimed(own.entry(number), key)) {
                count++;
                weight += BucketClaims.weightOf(key);
                if (count > BucketClaims.MAX_CLAIMS || weight > ROOM) {
                    throw new IllegalStateException(
                            "The cluster would pass its limit of " + BucketClaims.MAX_CLAIMS + " claims, or of " + ROOM
                                    + " bytes of this member's heap for them, so nothing was claimed. Release some.");
                }
            }
        }
        long latest = all().mapToLong(BucketClaims::latestStamp).max().orElse(0);
        put(number, Math.max(nowMillis * STAMPS_PER_MILLI, latest + 1), keys);
    }

    void claimLease(long number, String key, long token) {
        if (own.contains(number) && own.claims().of(number).getOrDefault(key, 0L) != token) {
            put(number, token, List.of(key));
        }
    }

    void release(long number, Collection<String> keys) {
        List<String> held =
                keys.stream().filter(own.claims().of(number)::containsKey).toList();
        if (!held.isEmpty()) {
            own.release(number, held);
            tellAll.accept(new GossipMessage.Released(own.version(), number, held));
        }
    }

    /** Ends the claims that have lost, so that they do not return when the winner lets go. */
    void releaseOutbid() {
        listener.takeOutbid().forEach(this::release);
    }

    private void put(long number, long stamp, Collection<String> keys) {
        own.claim(number, stamp, keys);
        tellAll.accept(new GossipMessage.Claimed(own.version(), number, stamp, keys));
        releaseOutbid();
    }

    private long sum(ToLongFunction<BucketClaims> figure) {
        return all().mapToLong(figure).sum();
    }

    private Stream<BucketClaims> all() {
        return Stream.concat(Stream.of(own), peers.stream().map(peer -> peer.bucket))
                .map(SubscriptionBucket::claims);
    }
}

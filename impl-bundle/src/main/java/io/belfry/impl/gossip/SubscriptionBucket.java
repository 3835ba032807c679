package io.belfry.impl.gossip;

import static java.util.Objects.requireNonNull;

import io.belfry.dispatcher.internal.link.MemberLink;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The subscriptions and claims of one run of one member. Only that member writes it, so the higher version always wins. The
 * registry locks it.
 */
final class SubscriptionBucket {
    static final int MAX_ENTRIES = 200_000;
    static final int MAX_BYTES = 32 << 20;

    private final String member;
    private final long incarnation;
    private final @Nullable MemberLink link;
    private final RegistryListener listener;
    private final Map<Long, SubscriptionEntry> entries = new LinkedHashMap<>();
    private final BucketClaims claims = new BucketClaims();
    private long version;
    private long bytes;
    private long latestSince;

    SubscriptionBucket(String member, long incarnation, @Nullable MemberLink link, RegistryListener listener) {
        this.member = member;
        this.incarnation = incarnation;
        this.link = link;
        this.listener = listener;
    }

    BucketVersion stamp() {
        return new BucketVersion(member, incarnation, version);
    }

    long version() {
        return version;
    }

    int size() {
        return entries.size();
    }

    long latestSince() {
        return latestSince;
    }

    BucketClaims claims() {
        return claims;
    }

    boolean contains(long number) {
        return entries.containsKey(number);
    }

    SubscriptionEntry entry(long number) {
        return requireNonNull(entries.get(number));
    }

    /** Whether the stamp is of this very bucket, in a later version. */
    boolean isBehind(BucketVersion stamp) {
        return stamp.incarnation() == incarnation && stamp.version() > version;
    }

    boolean hasRoomFor(SubscriptionEntry entry) {
        return entries.size() < MAX_ENTRIES && bytes + entry.encode().length <= MAX_BYTES;
    }

    GossipMessage.Snapshot snapshot(List<AbsentInstance> closed, long now) {
        return new GossipMessage.Snapshot(stamp(), List.copyOf(entries.values()), closed, claims.all(), now);
    }

    /** An entry that {@linkplain SubscriptionEntry#succeeds succeeds} another takes its place in the same step. */
    void add(SubscriptionEntry entry, long now) {
        version++;
        SubscriptionEntry earlier = entry.since() > latestSince
                ? null
                : entries.values().stream().filter(entry::succeeds).findAny().orElse(null);
        put(entry);
        if (earlier != null) {
            passClaims(earlier, entry);
            take(earlier.number());
            listener.replaced(member, earlier, now);
        }
        listener.commit();
    }

    void remove(long number, boolean forGood, long now) {
        version++;
        SubscriptionEntry entry = take(number);
        if (entry != null && forGood) {
            listener.unsubscribed(member, entry);
        } else if (entry != null) {
            listener.closed(member, entry, now);
        }
        listener.commit();
    }

    void claim(long number, long stamp, Collection<String> keys) {
        version++;
        keys.forEach(key -> putClaim(number, key, stamp));
    }

    void release(long number, Collection<String> keys) {
        version++;
        keys.forEach(key -> removeClaim(number, key));
    }

    /** Replaces all entries and claims. The entries that are removed count as closed at {@code since}. */
    void replace(
            long newVersion, List<SubscriptionEntry> newEntries, Map<Long, Map<String, Long>> newClaims, long since) {
        version = newVersion;
        Set<Long> gone = new LinkedHashSet<>(entries.keySet());
        newEntries.forEach(entry -> gone.remove(entry.number()));
        Map<Long, SubscriptionEntry> byAge = new HashMap<>();
        newEntries.forEach(entry -> byAge.put(entry.since(), entry));
        for (long number : gone) {
            SubscriptionEntry entry = requireNonNull(take(number));
            if (byAge.getOrDefault(entry.since(), entry).succeeds(entry)) {
                listener.replaced(member, entry, since);
            } else {
                listener.closed(member, entry, since);
            }
        }
        newEntries.forEach(this::put);
        listener.commit();
        for (long number : List.copyOf(claims.all().keySet())) {
            keepClaims(number, newClaims.getOrDefault(number, Map.of()).keySet());
        }
        newClaims.forEach((number, stamps) -> stamps.forEach((key, stamp) -> putClaim(number, key, stamp)));
    }

    /** Has the successor outbid each claim, so that no key is unclaimed in between. Every member comes to the same stamps. */
    private void passClaims(SubscriptionEntry from, SubscriptionEntry to) {
        if (from.policy().equals(to.policy()) && !claims.of(from.number()).isEmpty()) {
            listener.commit();
            new LinkedHashMap<>(claims.of(from.number())).forEach((key, stamp) -> {
                putClaim(to.number(), key, stamp + 1);
                removeClaim(from.number(), key);
            });
        }
    }

    private void putClaim(long number, String key, long stamp) {
        SubscriptionEntry entry = entries.get(number);
        if (entry != null && claims.put(number, key, stamp)) {
            listener.claimed(member, entry, key, stamp);
        }
    }

    private void removeClaim(long number, String key) {
        if (claims.remove(number, key)) {
            listener.released(member, requireNonNull(entries.get(number)), key);
        }
    }

    private void keepClaims(long number, Set<String> kept) {
        claims.of(number).keySet().stream()
                .filter(key -> !kept.contains(key))
                .toList()
                .forEach(key -> removeClaim(number, key));
    }

    private void put(SubscriptionEntry entry) {
        if (!entries.containsKey(entry.number()) && hasRoomFor(entry)) {
            entries.put(entry.number(), entry);
            bytes += entry.encode().length;
            latestSince = Math.max(latestSince, entry.since());
            listener.added(member, link, entry);
        }
    }

    private @Nullable SubscriptionEntry take(long number) {
        keepClaims(number, Set.of());
        SubscriptionEntry entry = entries.remove(number);
        if (entry != null) {
            bytes -= entry.encode().length;
        }
        return entry;
    }
}

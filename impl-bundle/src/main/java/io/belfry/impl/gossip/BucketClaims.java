package io.belfry.impl.gossip;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/** The keys that the subscriptions of one bucket claim, each with its stamp. The registry locks it. */
final class BucketClaims {
    /** In the whole cluster, since every member holds every claim. */
    static final int MAX_CLAIMS = 150_000;

    static final int MAX_KEY_BYTES = 256;

    /** With more, a bucket would not fit in one message. */
    static final long MAX_WEIGHT = 40 << 20;

    private static final int CLAIM_BYTES = 160;

    private final Map<Long, Map<String, Long>> bySubscription = new LinkedHashMap<>();
    private int size;
    private long weight;
    private long latestStamp;

    /** About what a claim takes of the heap, here and in the routing. */
    static long weightOf(String key) {
        return CLAIM_BYTES + 2L * key.getBytes(StandardCharsets.UTF_8).length;
    }

    int size() {
        return size;
    }

    long weight() {
        return weight;
    }

    long latestStamp() {
        return latestStamp;
    }

    /** The stamps by key. A live view. */
    Map<String, Long> of(long number) {
        return bySubscription.getOrDefault(number, Map.of());
    }

    /** By subscription. A live view. */
    Map<Long, Map<String, Long>> all() {
        return bySubscription;
    }

    /** Returns whether that changed anything. A claim past the limits, which only a faulty member sends, is ignored. */
    boolean put(long number, String key, long stamp) {
        Long before = of(number).get(key);
        if (before == null) {
            if (size >= MAX_CLAIMS || weight >= MAX_WEIGHT) {
                return false;
            }
            size++;
            weight += weightOf(key);
        }
        bySubscription.computeIfAbsent(number, unused -> new LinkedHashMap<>()).put(key, stamp);
        latestStamp = Math.max(latestStamp, stamp);
        return before == null || before != stamp;
    }

    /** Returns whether it was there. */
    boolean remove(long number, String key) {
        Map<String, Long> keys = bySubscription.get(number);
        if (keys == null || keys.remove(key) == null) {
            return false;
        }
        if (keys.isEmpty()) {
            bySubscription.remove(number);
        }
        size--;
        weight -= weightOf(key);
        return true;
    }
}

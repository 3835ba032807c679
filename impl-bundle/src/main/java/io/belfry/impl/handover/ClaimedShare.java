package io.belfry.impl.handover;

import io.belfry.impl.routing.ClaimObserver;
import io.belfry.impl.routing.Ownership;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The share of an instance under {@code owner} or {@code exclusive}. The routing tells it of claims on any thread. */
final class ClaimedShare implements KeyShare, ClaimObserver {
    private final Set<Object> owned = ConcurrentHashMap.newKeySet();

    // Guarded by this. The changes that the instance has yet to hear of, in the order of their numbers.
    private final Map<String, Long> gaining = new LinkedHashMap<>();
    private final Map<String, Long> losing = new LinkedHashMap<>();
    private long wonStamp;
    private volatile long gainedStamp;

    /** The stamp of the claim that was last gained. For an exclusive instance that is its fencing token. */
    long stamp() {
        return gainedStamp;
    }

    /** The stamp of the claim that was last won. */
    synchronized long nextStamp() {
        return wonStamp;
    }

    @Override
    public synchronized void won(String key, long stamp, long change) {
        gaining.put(key, change);
        wonStamp = stamp;
    }

    @Override
    public synchronized void lost(String key, long change) {
        gaining.remove(key);
        if (owned.contains(key)) {
            losing.putIfAbsent(key, change);
        }
    }

    @Override
    public boolean has(Object key) {
        return owned.contains(key);
    }

    @Override
    public synchronized Optional<Predicate<Object>> lose(long change, List<Ownership> ownerships) {
        Set<Object> keys = takeUpTo(change, losing);
        keys.removeIf(key -> !owned.remove(key));
        return asPredicate(keys);
    }

    @Override
    public synchronized Optional<Predicate<Object>> gain(long change, List<Ownership> ownerships) {
        Set<Object> keys = ownerships.get(0).policy().followsClaims() ? takeUpTo(change, gaining) : Set.of();
        if (owned.addAll(keys)) {
            gainedStamp = wonStamp;
        }
        return asPredicate(keys);
    }

    @Override
    public synchronized Optional<Predicate<Object>> loseAll() {
        Set<Object> keys = new HashSet<>(owned);
        owned.clear();
        return asPredicate(keys);
    }

    private static Set<Object> takeUpTo(long change, Map<String, Long> changes) {
        Set<Object> keys = new HashSet<>();
        for (Iterator<Map.Entry<String, Long>> each = changes.entrySet().iterator(); each.hasNext(); ) {
            Map.Entry<String, Long> next = each.next();
            if (next.getValue() > change) {
                break;
            }
            keys.add(next.getKey());
            each.remove();
        }
        return keys;
    }

    private static Optional<Predicate<Object>> asPredicate(Set<Object> keys) {
        return keys.isEmpty() ? Optional.empty() : Optional.of(keys::contains);
    }
}

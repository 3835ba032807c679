package io.belfry.impl.routing;

import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.Facilities;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queues of the groups whose events can wait at their publisher. Safe for any thread. */
public final class GroupQueues {
    private final Facilities facilities;
    private final Supplier<Settings> settings;
    private final Consumer<GroupKey> onChange;

    /** A queue outlasts its group until its last handover has settled. */
    private final Map<GroupKey, OwnerQueue> owners = new ConcurrentHashMap<>();

    /** The keys of {@link #owners} whose groups have instances. Guarded by this. */
    private final Set<GroupKey> inUse = new HashSet<>();

    private final Map<GroupKey, LeastLoadedQueue> leastLoaded = new ConcurrentHashMap<>();
    private final Map<Long, ClaimObserver> observers = new ConcurrentHashMap<>();
    private final AtomicLong changes = new AtomicLong();
    private final AtomicLong held = new AtomicLong();

    /** Makes one that tells {@code onChange}, which must not block, of each group whose owners have changed. */
    public GroupQueues(Facilities facilities, Supplier<Settings> settings, Consumer<GroupKey> onChange) {
        this.facilities = facilities;
        this.settings = settings;
        this.onChange = onChange;
    }

    /** There is one for each group that has had an instance under a policy with owners. */
    public @Nullable OwnerQueue ownersOf(GroupKey key) {
        return owners.get(key);
    }

    public List<OwnerQueue> owners() {
        return List.copyOf(owners.values());
    }

    /** Drops a group's queue if the group has ended and nothing is under way. */
    public synchronized void retire(GroupKey key) {
        OwnerQueue queue = owners.get(key);
        if (queue != null && !inUse.contains(key) && queue.isSettled() && queue.heldCount() == 0) {
            owners.remove(key);
        }
    }

    /** Sets who follows the claims of an instance on this member; null ends that. */
    public void observe(long number, @Nullable ClaimObserver observer) {
        observers.compute(number, (unused, old) -> observer);
    }

    /** How many at-most-once copies wait here. */
    public long held() {
        return held.get();
    }

    public void tick() {
        owners.values().forEach(OwnerQueue::tick);
        leastLoaded.values().forEach(LeastLoadedQueue::tick);
    }

    /** Sends on what only waits for room, and returns whether nothing waits for a handover. For a member that stops. */
    public boolean flush() {
        leastLoaded.values().forEach(queue -> queue.send(true));
        return owners.values().stream().noneMatch(OwnerQueue::awaitsHandover);
    }

    public void close() {
        owners.values().forEach(OwnerQueue::close);
    }

    /** Gives a group the queue that a new instance's policy needs. */
    synchronized void equip(Group group, Policy policy) {
        if (policy.hasOwners()) {
            inUse.add(group.key());
            group.shared().owners = owners.computeIfAbsent(group.key(), key -> new OwnerQueue(key, this));
        } else if (policy.kind() == Policy.Kind.LEAST_LOADED) {
            group.shared().leastLoaded = leastLoaded.computeIfAbsent(group.key(), key -> new LeastLoadedQueue(this));
        }
    }

    /** Takes a group's instances, or null if it has none, and the members that are reachable. */
    void follow(GroupKey key, @Nullable Group group, Set<String> usable) {
        LeastLoadedQueue waiting = group == null ? leastLoaded.remove(key) : leastLoaded.get(key);
        if (waiting != null) {
            waiting.follow(group);
        }
        OwnerQueue queue;
        synchronized (this) {
            queue = owners.get(key);
            if (queue == null) {
                return;
            }
            queue.follow(group, usable);
            if (group == null) {
                inUse.remove(key);
            }
        }
        onChange.accept(key);
    }

    /** The groups that have a queue. */
    List<GroupKey> keys() {
        return Stream.concat(owners.keySet().stream(), leastLoaded.keySet().stream())
                .toList();
    }

    /** As {@link OwnerQueue#claim}. */
    List<GroupInstance> claim(GroupKey key, GroupInstance instance, String claimed, long stamp) {
        OwnerQueue queue = owners.get(key);
        if (queue == null) {
            return List.of();
        }
        List<GroupInstance> outbid = queue.claim(instance, claimed, stamp);
        onChange.accept(key);
        return outbid;
    }

    Optional<ClaimObserver> observerOf(GroupInstance instance) {
        return Optional.ofNullable(
                instance.isLocal() ? observers.get(instance.entry().number()) : null);
    }

    long nextChange() {
        return changes.incrementAndGet();
    }

    void countHeld(int more) {
        held.addAndGet(more);
    }

    Facilities facilities() {
        return facilities;
    }

    long nanoTime() {
        return facilities.platform().nanoTime();
    }

    long absenceLimitNanos() {
        return settings.get().absenceLimit().toNanos();
    }
}

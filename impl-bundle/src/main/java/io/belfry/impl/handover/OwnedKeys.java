package io.belfry.impl.handover;

import io.belfry.api.Handover;
import io.belfry.impl.internal.OwnerListeners;
import io.belfry.impl.routing.Ownership;
import io.belfry.impl.routing.Policy;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.model.internal.EventKey;
import io.belfry.runtime.internal.RateLimitedLog;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells one instance of each change of its keys, so that it never gets an event of a key that it has not gained. For the listener's thread. */
final class OwnedKeys {
    private static final int MAX_BORROWED = 65_536;

    /** Stands for a key that no claim can spell. */
    private static final Object UNCLAIMABLE = 0L;

    private record Change(Policy policy, Predicate<Object> keys, boolean isGain) implements Handover {
        @Override
        public boolean loses(@Nullable Object key) {
            return !isGain && concerns(key);
        }

        @Override
        public boolean gains(@Nullable Object key) {
            return isGain && concerns(key);
        }

        private boolean concerns(@Nullable Object key) {
            Object json = EventKey.jsonOf(key);
            return keys.test(
                    policy.followsClaims()
                            ? Objects.requireNonNullElse(EventKey.textOf(json), UNCLAIMABLE)
                            : (Object) EventKey.hashOf(json));
        }
    }

    private final String id;
    private final Policy policy;
    private final KeyShare share;
    private final RateLimitedLog warnings;
    private final Runnable onActivity;

    /**
     * Keys outside of its share whose events have come all the same: from a member that was passed over or runs an
     * earlier release, or because its group's filters differ. It has each of them for a short while.
     */
    private Set<Object> borrowed = new HashSet<>();

    /** Keys of its share that it has lost until their next event, since another instance handles one that it failed. */
    private Set<Object> lent = new HashSet<>();

    /** Replaced once the instance has closed, so that nothing of its bundle is kept. */
    private volatile OwnerListeners listeners;

    private volatile boolean active;

    /** Makes one that runs {@code onActivity} when a singleton or exclusive instance has become active, or ceased to be. */
    OwnedKeys(
            String id,
            Policy policy,
            KeyShare share,
            OwnerListeners listeners,
            RateLimitedLog warnings,
            Runnable onActivity) {
        this.id = id;
        this.policy = policy;
        this.share = share;
        this.listeners = listeners;
        this.warnings = warnings;
        this.onActivity = onActivity;
    }

    /** Safe for any thread. */
    boolean isActive() {
        return active;
    }

    /** Safe for any thread. */
    void forgetListeners() {
        listeners = OwnerListeners.NONE;
    }

    /** Has it gain an event's key if it lacks that. Returns whether it has begun to borrow, and so must {@link #giveBack} later. */
    boolean borrowKeyOf(BrokerEvent event) {
        Object key = keyOf(event);
        if (!lent.isEmpty() && lent.remove(key)) {
            tell(key::equals, true);
        }
        if (share.has(key) || borrowed.contains(key)) {
            return false;
        }
        boolean first = borrowed.isEmpty();
        if (borrowed.size() >= MAX_BORROWED) {
            giveBack();
        }
        borrowed.add(key);
        tell(key::equals, true);
        return first;
    }

    void giveBack() {
        tellLoss(Optional.empty());
    }

    /** Other keys that it has borrowed may still have stages open. */
    void giveBackKeyOf(BrokerEvent event) {
        if (!borrowed.isEmpty()) {
            Object key = keyOf(event);
            if (borrowed.remove(key)) {
                tell(key::equals, false);
            }
        }
    }

    /** Has it lose an event's key, since another instance may handle the event in its place. */
    void lendKeyOf(BrokerEvent event) {
        Object key = keyOf(event);
        if (lent.size() >= MAX_BORROWED) {
            tell(lent::contains, true);
            lent = new HashSet<>();
        }
        if (share.has(key) && lent.add(key)) {
            tell(key::equals, false);
        }
    }

    void lose(long change, List<Ownership> ownerships) {
        tellLoss(share.lose(change, ownerships));
    }

    void gain(long change, List<Ownership> ownerships) {
        lose(change, ownerships);
        share.gain(change, ownerships).ifPresent(keys -> tell(keys, true));
    }

    void loseAll() {
        tellLoss(share.loseAll());
    }

    private void tellLoss(Optional<Predicate<Object>> ofShare) {
        Optional<Predicate<Object>> lost = ofShare;
        if (ofShare.isPresent() && !lent.isEmpty()) {
            Set<Object> gone = Set.copyOf(lent);
            lent.removeIf(ofShare.get());
            lost = Optional.of(ofShare.get().and(Predicate.not(gone::contains)));
        }
        if (borrowed.isEmpty()) {
            lost.ifPresent(keys -> tell(keys, false));
        } else {
            Predicate<Object> givenBack = borrowed::contains;
            borrowed = new HashSet<>();
            tell(lost.map(givenBack::or).orElse(givenBack), false);
        }
    }

    private void tell(Predicate<Object> keys, boolean isGain) {
        OwnerListeners told = listeners;
        active = false;
        try {
            if (told.handover() != null) {
                told.handover().onHandover(new Change(policy, keys, isGain));
            } else if (told.activation() != null && isGain) {
                told.activation().onActivated(share instanceof ClaimedShare claimed ? claimed.stamp() : 0);
            } else if (told.activation() != null) {
                told.activation().onDeactivated();
            }
        } catch (Throwable e) {
            warnings.warn("handover " + id, "Subscription " + id + " threw when it was told of a handover.", e);
        } finally {
            // An interrupt that one call left behind is not meant for the next.
            Thread.interrupted();
        }
        if (policy.key() == null) {
            active = isGain;
            onActivity.run();
        }
    }

    private Object keyOf(BrokerEvent event) {
        if (policy.followsClaims()) {
            return Objects.requireNonNullElse(policy.claimKey(event), UNCLAIMABLE);
        }
        return policy.key() == null ? 0L : policy.key().hash(event);
    }
}

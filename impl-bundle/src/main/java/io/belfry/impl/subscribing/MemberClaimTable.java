package io.belfry.impl.subscribing;

import io.belfry.api.MemberClaims;
import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.impl.routing.Policy;
import io.belfry.runtime.internal.Facilities;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Has this member's subscriptions under {@code owner} claim the keys that the member holds. Safe for any thread. */
public final class MemberClaimTable {
    private final GlobalSubscriptionRegistry registry;
    private final Facilities facilities;
    private final Set<Holder> holders = new LinkedHashSet<>();
    /** The last field of each subscription's pointer, by its number. */
    private final Map<Long, String> claimers = new LinkedHashMap<>();

    public MemberClaimTable(GlobalSubscriptionRegistry registry, Facilities facilities) {
        this.registry = registry;
        this.facilities = facilities;
    }

    /** Claims what has lost its claimant: one that outbid this member has let go, or the better of two instances here has closed. */
    public synchronized void tick() {
        claimers.forEach((number, field) -> holders.stream()
                .filter(holder -> holder.field.equals(field))
                .forEach(holder -> claim(number, registry.unclaimed(number, holder.keys))));
    }

    synchronized Holder open(String field, Consumer<TwoStepRegistration> onEnd) {
        Holder holder = new Holder(field, onEnd);
        holders.add(holder);
        return holder;
    }

    synchronized void add(long number, Policy policy) {
        if (policy.kind() == Policy.Kind.OWNER) {
            String field = policy.word().substring(policy.word().lastIndexOf('/') + 1);
            claimers.put(number, field);
            claim(number, keysOf(field));
        }
    }

    synchronized void remove(long number) {
        claimers.remove(number);
    }

    private synchronized void set(Holder holder, Set<String> keys) {
        Set<String> before = keysOf(holder.field);
        holder.keys = keys;
        Set<String> after = keysOf(holder.field);
        List<String> gained =
                after.stream().filter(key -> !before.contains(key)).toList();
        before.removeAll(after);
        claimers.forEach((number, field) -> {
            if (field.equals(holder.field)) {
                var unused = registry.release(number, before);
                claim(number, gained);
            }
        });
    }

    private Set<String> keysOf(String field) {
        Set<String> keys = new LinkedHashSet<>();
        holders.stream().filter(holder -> holder.field.equals(field)).forEach(holder -> keys.addAll(holder.keys));
        return keys;
    }

    private void claim(long number, Collection<String> keys) {
        try {
            if (!keys.isEmpty()) {
                var unused = registry.claim(number, keys);
            }
        } catch (IllegalStateException e) {
            facilities.warnings().warn("member claims", "This member's keys are claimed later. " + e.getMessage());
        }
    }

    /** The keys of one application. */
    final class Holder extends TwoStepRegistration implements MemberClaims {
        private final String field;
        private Set<String> keys = Set.of();

        private Holder(String field, Consumer<TwoStepRegistration> onEnd) {
            super(facilities.platform(), onEnd);
            this.field = field;
        }

        @Override
        public void set(Set<String> now) {
            Set<String> copy = new LinkedHashSet<>(now);
            copy.forEach(SubscriptionEntry::checkClaimable);
            MemberClaimTable.this.set(this, copy);
        }

        @Override
        void end() {
            synchronized (MemberClaimTable.this) {
                set(Set.of());
                holders.remove(this);
            }
        }

        @Override
        boolean isCalledElsewhere() {
            return false;
        }
    }
}

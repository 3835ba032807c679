package io.belfry.impl.subscribing;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Listener;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Selector;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.dispatcher.internal.link.LinkTable;
import io.belfry.impl.delivery.AsyncOptions;
import io.belfry.impl.delivery.Inbox;
import io.belfry.impl.delivery.LocalInstance;
import io.belfry.impl.delivery.LocalInstances;
import io.belfry.impl.delivery.Recipient;
import io.belfry.impl.delivery.Subscription;
import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.impl.handover.KeyedOwner;
import io.belfry.impl.handover.LocalOwners;
import io.belfry.impl.publishing.EventPublisher;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Policy;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.Facilities;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes and ends this member's subscriptions. Safe for any thread. */
public final class Subscriptions {
    private final LinkTable links;
    private final Facilities facilities;
    private final Supplier<Settings> settings;
    private final LocalInstances localInstances;
    private final GlobalSubscriptionRegistry registry;
    private final RoutingUpdater routes;
    private final EventPublisher publisher;
    private final LocalOwners owners;
    private final DurableInstances durables;
    private final InstanceNumbers seats = new InstanceNumbers();
    private final MemberClaimTable memberClaims;
    private long lastNumber;

    public Subscriptions(
            LinkTable links,
            Facilities facilities,
            Supplier<Settings> settings,
            LocalInstances localInstances,
            GlobalSubscriptionRegistry registry,
            RoutingUpdater routes,
            EventPublisher publisher,
            LocalOwners owners,
            DurableInstances durables) {
        this.owners = owners;
        this.durables = durables;
        this.links = links;
        this.facilities = facilities;
        this.settings = settings;
        this.localInstances = localInstances;
        this.registry = registry;
        this.routes = routes;
        this.publisher = publisher;
        this.memberClaims = new MemberClaimTable(registry, facilities);
    }

    /** One listener's subscriptions, which share its inbox. */
    final class Handle extends TwoStepRegistration implements ListenerRegistration {
        private final String group;
        private volatile Policy policy;
        private final List<Long> numbers = new CopyOnWriteArrayList<>();
        /** The subscriptions that a change has replaced, and that still finish their events. */
        private final List<Long> retiring = new ArrayList<>(0);

        private final List<Inbox> inboxes = new ArrayList<>(1);
        private final Map<Long, KeyedOwner> keyed = new LinkedHashMap<>(0);
        private final List<DurableInstances.Instance> durable = new ArrayList<>(0);

        /** Each is freed once, however often the handle is closed. */
        private final Queue<InstanceNumbers.Seat> taken = new ConcurrentLinkedQueue<>();

        /** What it was made or last changed with. Null once it has ended, so that it does not keep the listener. */
        private @Nullable SubscriptionRequest request;

        private @Nullable SubscriptionEntry first;
        private volatile long version;
        private volatile boolean forGood;

        private Handle(String group, Policy policy, Consumer<TwoStepRegistration> onEnd) {
            super(facilities.platform(), onEnd);
            this.policy = policy;
            this.group = group;
        }

        @Override
        public String id() {
            return SubscriptionEntry.idOf(links.self().member(), numbers.get(0));
        }

        @Override
        public String group() {
            return group;
        }

        @Override
        public CompletionStage<Void> spread() {
            CompletionStage<Void> spread = registry.spread(version);
            for (DurableInstances.Instance each : durable) {
                spread = spread.thenCompose(known -> each.declared());
            }
            return spread;
        }

        @Override
        public CompletionStage<Void> claim(Collection<String> keys) {
            return registry.claim(claimer(), new LinkedHashSet<>(keys));
        }

        @Override
        public CompletionStage<Void> release(Collection<String> keys) {
            return registry.release(claimer(), new LinkedHashSet<>(keys));
        }

        @Override
        public CompletionStage<Void> change(Selector selector, NotificationFilter filter) {
            replace(this, selector, filter);
            return spread();
        }

        @Override
        public void unsubscribe() {
            forGood = true;
            close();
        }

        /** Leaves the registry first, so that the events which closing returns to their publishers are not routed here again. */
        @Override
        void end() {
            synchronized (Subscriptions.this) {
                request = null;
            }
            durable.forEach(DurableInstances.Instance::end);
            numbers.forEach(memberClaims::remove);
            numbers.forEach(number -> registry.remove(number, forGood));
            for (InstanceNumbers.Seat seat; (seat = taken.poll()) != null; ) {
                seats.free(seat);
            }
            numbers.forEach(localInstances::close);
            retiring.forEach(localInstances::close);
            inboxes.forEach(Inbox::close);
            keyed.values().forEach(KeyedOwner::close);
        }

        @Override
        void afterEnd() {
            keyed.values().forEach(KeyedOwner::silence);
        }

        @Override
        boolean isCalledElsewhere() {
            return inboxes.stream().anyMatch(Inbox::isCalledElsewhere);
        }

        private long claimer() {
            if (policy.kind() != Policy.Kind.OWNER) {
                throw new IllegalStateException("Subscription " + id() + " has the policy " + policy.word()
                        + ". Only one under owner:/pointer has claims.");
            }
            return numbers.get(0);
        }

        private Inbox newInbox(@Nullable Listener listener, @Nullable AsyncOptions async) {
            Inbox inbox = inboxFor(listener, async);
            inboxes.add(inbox);
            return inbox;
        }
    }

    public MemberClaimTable memberClaims() {
        return memberClaims;
    }

    /** An inbox that outlives the subscriptions that share it. */
    Inbox sharedInbox() {
        return inboxFor(null, null);
    }

    boolean hasOtherMembers() {
        return !settings.get().others().isEmpty();
    }

    synchronized Handle register(
            SubscriptionRequest request, @Nullable Inbox shared, Consumer<TwoStepRegistration> onEnd) {
        String filter = request.filterJson();
        for (ListenerSpec<?> callback : request.callbacks()) {
            if (callback instanceof DurableCallback<?> stored) {
                durables.check(request, stored);
            }
        }
        request.checkOptions();
        owners.check(request.policy());
        request.callbacks().forEach(callback -> refuseSharedDefaultName(request, keyOf(request, callback)));
        Handle handle = new Handle(request.groupName(), request.policy(), onEnd);
        handle.request = shared == null ? request : null;
        try {
            Inbox inbox = shared == null ? handle.newInbox(request.toldOfMisses(), request.async()) : shared;
            request.callbacks().forEach(callback -> add(handle, inbox, request, filter, callback));
        } catch (RuntimeException e) {
            handle.forGood = true;
            handle.afterEnd();
            handle.end();
            throw e;
        }
        return handle;
    }

    private void add(Handle handle, Inbox inbox, SubscriptionRequest request, String filter, ListenerSpec<?> callback) {
        long number = ++lastNumber;
        GroupKey key = keyOf(request, callback);
        Settings now = settings.get();
        int capacity = request.capacity() == 0 ? now.queueCapacity() : request.capacity();
        QueueShape shape = QueueShape.of(
                capacity,
                (int) Math.min(now.queueMaxBytes(), facilities.memory().maxQueueBytes()),
                request.overflow());
        handle.numbers.add(number);
        localInstances.add(number, instance(handle, inbox, request, callback, number, shape));
        InstanceNumbers.Seat seat = seats.take(key);
        handle.taken.add(seat);
        long since = registry.nextSince(facilities.platform().currentTimeMillis());
        SubscriptionEntry entry = new SubscriptionEntry(
                number,
                key.name(),
                callback.types(),
                request.policy().word(),
                filter,
                shape,
                since,
                seat.number(),
                key.data(),
                request.role());
        handle.first = entry;
        handle.version = registry.add(entry);
        memberClaims.add(number, request.policy());
        if (callback instanceof DurableCallback<?> stored) {
            handle.durable.add(durables.add(request, stored, key));
        }
    }

    /** The successor shares the inbox, so the listener is still called by one thread, and hears the queued events first. */
    private synchronized void replace(Handle handle, Selector selector, NotificationFilter filter) {
        if (handle.request == null) {
            throw new IllegalStateException("The subscription has ended, so nothing was changed.");
        }
        SubscriptionRequest request = handle.request.changedTo(selector, filter);
        String filterJson = request.filterJson();
        request.checkOptions();
        owners.check(request.policy());
        SubscriptionEntry old = requireNonNull(handle.first);

        long number = ++lastNumber;
        localInstances.add(
                number,
                instance(
                        handle,
                        handle.inboxes.get(0),
                        request,
                        request.callbacks().get(0),
                        number,
                        old.shape()));
        SubscriptionEntry entry = old.successor(number, request.policy().word(), filterJson);
        try {
            handle.version = registry.replace(old.number(), entry);
        } catch (IllegalStateException e) {
            retire(handle, number);
            throw e;
        }
        handle.first = entry;
        handle.request = request;
        handle.policy = request.policy();
        handle.numbers.set(0, number);
        memberClaims.remove(old.number());
        memberClaims.add(number, request.policy());
        handle.retiring.add(old.number());
        retireLater(handle, old.number());
    }

    /** Publishers keep their way to a replaced subscription open for the absence limit. */
    private void retireLater(Handle handle, long number) {
        facilities
                .platform()
                .schedule(
                        () -> retire(handle, number),
                        settings.get().absenceLimit().toNanos());
    }

    private synchronized void retire(Handle handle, long number) {
        LocalInstance old = localInstances.get(number);
        if (handle.request == null || old == null) {
            return;
        }
        if (old.subscription().backlog() > 0) {
            retireLater(handle, number);
            return;
        }
        handle.retiring.remove(number);
        localInstances.close(number);
        Optional.ofNullable(handle.keyed.remove(number)).ifPresent(KeyedOwner::close);
    }

    private LocalInstance instance(
            Handle handle,
            Inbox inbox,
            SubscriptionRequest request,
            ListenerSpec<?> callback,
            long number,
            QueueShape shape) {
        String id = SubscriptionEntry.idOf(links.self().member(), number);
        GroupKey key = keyOf(request, callback);
        Policy policy = request.policy();
        Recipient<?> recipient = callback;
        if (policy.hasOwners()) {
            KeyedOwner owner = owners.add(key, number, policy, inbox, request.owners());
            handle.keyed.put(number, owner);
            recipient = new OwnedRecipient<>(callback, owner);
        }
        Subscription subscription = new Subscription(
                id, shape, policy.watchesLoad(), request.latestBy(), inbox, recipient, facilities, links::memberCount);
        if (policy.kind() != Policy.Kind.CUSTOM) {
            return new LocalInstance(subscription, null, null);
        }
        Recipient<?> forwarding = publisher.relay(key, number, request.selector(), callback.reader());
        Subscription relay = new Subscription(
                id,
                GroupInstance.relayShape(shape),
                false,
                null,
                handle.newInbox(null, null),
                forwarding,
                facilities,
                links::memberCount);
        return new LocalInstance(
                subscription, new LocalInstance.OwnSelector(request.selector(), callback.reader()), relay);
    }

    /** Two listeners that merely come from one class would otherwise split the events, or follow each other's policy. */
    private void refuseSharedDefaultName(SubscriptionRequest request, GroupKey key) {
        Policy policy = request.policy();
        GroupInstance other = request.group() == null
                ? routes.table()
                        .instancesOf(key)
                        .filter(GroupInstance::isLocal)
                        .findFirst()
                        .orElse(null)
                : null;
        if (other != null && (policy.picks() || policy.kind() != other.policy().kind())) {
            throw new IllegalStateException("Bundle " + request.bundle() + " already has a listener for "
                    + key.type() + " with the policy " + other.policy().word() + " under the default group name "
                    + key.name() + ". Give each a name with group(...).");
        }
    }

    private Inbox inboxFor(@Nullable Listener listener, @Nullable AsyncOptions async) {
        return new Inbox(facilities, () -> settings.get().listenerAttempts(), listener, async);
    }

    private static GroupKey keyOf(SubscriptionRequest request, ListenerSpec<?> callback) {
        return new GroupKey(
                request.groupName(),
                callback.types().get(0),
                request.data(),
                request.role() == SubscriptionEntry.Role.OBSERVER);
    }
}

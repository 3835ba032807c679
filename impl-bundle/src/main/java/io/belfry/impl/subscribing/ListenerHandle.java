package io.belfry.impl.subscribing;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Listener;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Selector;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.impl.delivery.AsyncOptions;
import io.belfry.impl.delivery.Inbox;
import io.belfry.impl.delivery.LocalInstance;
import io.belfry.impl.delivery.Recipient;
import io.belfry.impl.delivery.Subscription;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.impl.handover.KeyedOwner;
import io.belfry.impl.routing.GroupInstance;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Policy;
import io.belfry.impl.settings.Settings;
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
import org.jspecify.annotations.Nullable;

/** One listener's subscriptions, which share its inbox: their start, their changes and their end. Safe for any thread. */
final class ListenerHandle extends TwoStepRegistration implements ListenerRegistration {
    private final SubscriptionParts parts;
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
    private @Nullable SubscriptionRequest current;

    private @Nullable SubscriptionEntry latest;
    private volatile long version;
    private volatile boolean forGood;

    ListenerHandle(SubscriptionParts parts, SubscriptionRequest request, Consumer<TwoStepRegistration> onEnd) {
        super(parts.facilities().platform(), onEnd);
        this.parts = parts;
        this.policy = request.policy();
        this.group = request.groupName();
    }

    /** Subscribes each of the request's callbacks, or none. Only a listener with an inbox of its own can be changed later. */
    synchronized void open(SubscriptionRequest request, String filter, @Nullable Inbox shared) {
        current = shared == null ? request : null;
        try {
            Inbox inbox = shared == null ? newInbox(request.toldOfMisses(), request.async()) : shared;
            request.callbacks().forEach(callback -> add(inbox, request, filter, callback));
        } catch (RuntimeException e) {
            forGood = true;
            afterEnd();
            end();
            throw e;
        }
    }

    @Override
    public String id() {
        return SubscriptionEntry.idOf(parts.links().self().member(), numbers.get(0));
    }

    @Override
    public String group() {
        return group;
    }

    @Override
    public CompletionStage<Void> spread() {
        CompletionStage<Void> spread = parts.registry().spread(version);
        for (DurableInstances.Instance each : durable) {
            spread = spread.thenCompose(known -> each.declared());
        }
        return spread;
    }

    @Override
    public CompletionStage<Void> claim(Collection<String> keys) {
        return parts.registry().claim(claimer(), new LinkedHashSet<>(keys));
    }

    @Override
    public CompletionStage<Void> release(Collection<String> keys) {
        return parts.registry().release(claimer(), new LinkedHashSet<>(keys));
    }

    @Override
    public CompletionStage<Void> change(Selector selector, NotificationFilter filter) {
        replace(selector, filter);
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
        synchronized (this) {
            current = null;
        }
        durable.forEach(DurableInstances.Instance::end);
        numbers.forEach(parts.memberClaims()::remove);
        numbers.forEach(number -> parts.registry().remove(number, forGood));
        for (InstanceNumbers.Seat seat; (seat = taken.poll()) != null; ) {
            parts.seats().free(seat);
        }
        numbers.forEach(parts.localInstances()::close);
        retiring.forEach(parts.localInstances()::close);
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
        Inbox inbox = parts.newInbox(listener, async);
        inboxes.add(inbox);
        return inbox;
    }

    private void add(Inbox inbox, SubscriptionRequest request, String filter, ListenerSpec<?> callback) {
        long number = parts.lastNumber().incrementAndGet();
        GroupKey key = request.keyOf(callback);
        Settings now = parts.settings().get();
        int capacity = request.capacity() == 0 ? now.queueCapacity() : request.capacity();
        QueueShape shape = QueueShape.of(
                capacity,
                (int) Math.min(now.queueMaxBytes(), parts.facilities().memory().maxQueueBytes()),
                request.overflow());
        numbers.add(number);
        parts.localInstances().add(number, instance(inbox, request, callback, number, shape));
        InstanceNumbers.Seat seat = parts.seats().take(key);
        taken.add(seat);
        long since = parts.registry().nextSince(parts.facilities().platform().currentTimeMillis());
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
        latest = entry;
        version = parts.registry().add(entry);
        parts.memberClaims().add(number, request.policy());
        if (callback instanceof DurableCallback<?> stored) {
            durable.add(parts.durables().add(request, stored, key));
        }
    }

    /** The successor shares the inbox, so the listener is still called by one thread, and hears the queued events first. */
    private synchronized void replace(Selector selector, NotificationFilter filter) {
        if (current == null) {
            throw new IllegalStateException("The subscription has ended, so nothing was changed.");
        }
        SubscriptionRequest request = current.changedTo(selector, filter);
        String filterJson = request.filterJson();
        request.checkOptions();
        parts.owners().check(request.policy());
        SubscriptionEntry old = requireNonNull(latest);

        long number = parts.lastNumber().incrementAndGet();
        parts.localInstances()
                .add(
                        number,
                        instance(inboxes.get(0), request, request.callbacks().get(0), number, old.shape()));
        SubscriptionEntry entry = old.successor(number, request.policy().word(), filterJson);
        try {
            version = parts.registry().replace(old.number(), entry);
        } catch (IllegalStateException e) {
            retire(number);
            throw e;
        }
        latest = entry;
        current = request;
        this.policy = request.policy();
        numbers.set(0, number);
        parts.memberClaims().remove(old.number());
        parts.memberClaims().add(number, request.policy());
        retiring.add(old.number());
        retireLater(old.number());
    }

    /** Publishers keep their way to a replaced subscription open for the absence limit. */
    private void retireLater(long number) {
        parts.facilities()
                .platform()
                .schedule(
                        () -> retire(number),
                        parts.settings().get().absenceLimit().toNanos());
    }

    private synchronized void retire(long number) {
        LocalInstance old = parts.localInstances().get(number);
        if (current == null || old == null) {
            return;
        }
        if (old.subscription().backlog() > 0) {
            retireLater(number);
            return;
        }
        retiring.remove(number);
        parts.localInstances().close(number);
        Optional.ofNullable(keyed.remove(number)).ifPresent(KeyedOwner::close);
    }

    private LocalInstance instance(
            Inbox inbox, SubscriptionRequest request, ListenerSpec<?> callback, long number, QueueShape shape) {
        String id = SubscriptionEntry.idOf(parts.links().self().member(), number);
        GroupKey key = request.keyOf(callback);
        Policy policy = request.policy();
        Recipient<?> recipient = callback;
        if (policy.hasOwners()) {
            KeyedOwner owner = parts.owners().add(key, number, policy, inbox, request.owners());
            keyed.put(number, owner);
            recipient = new OwnedRecipient<>(callback, owner);
        }
        Subscription subscription = new Subscription(
                id,
                shape,
                policy.watchesLoad(),
                request.latestBy(),
                inbox,
                recipient,
                parts.facilities(),
                parts.links()::memberCount);
        if (policy.kind() != Policy.Kind.CUSTOM) {
            return new LocalInstance(subscription, null, null);
        }
        Recipient<?> forwarding = parts.publisher().relay(key, number, request.selector(), callback.reader());
        Subscription relay = new Subscription(
                id,
                GroupInstance.relayShape(shape),
                false,
                null,
                newInbox(null, null),
                forwarding,
                parts.facilities(),
                parts.links()::memberCount);
        return new LocalInstance(
                subscription, new LocalInstance.OwnSelector(request.selector(), callback.reader()), relay);
    }
}

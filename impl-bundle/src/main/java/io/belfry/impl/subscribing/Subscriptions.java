package io.belfry.impl.subscribing;

import io.belfry.api.Listener;
import io.belfry.api.ListenerRegistration;
import io.belfry.dispatcher.internal.flow.QueueShape;
import io.belfry.dispatcher.internal.link.Links;
import io.belfry.impl.delivery.Inbox;
import io.belfry.impl.delivery.Recipient;
import io.belfry.impl.delivery.Resident;
import io.belfry.impl.delivery.Residents;
import io.belfry.impl.delivery.Subscription;
import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.gossip.SubscriptionEntry;
import io.belfry.impl.publishing.Publisher;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Instance;
import io.belfry.impl.routing.Policy;
import io.belfry.impl.routing.Routes;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.Facilities;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes and ends this member's subscriptions. Safe for any thread. */
public final class Subscriptions {
    private final Links links;
    private final Facilities facilities;
    private final Supplier<Settings> settings;
    private final Residents residents;
    private final GlobalSubscriptionRegistry registry;
    private final Routes routes;
    private final Publisher publisher;
    private final Seats seats = new Seats();
    private long lastNumber;

    public Subscriptions(
            Links links,
            Facilities facilities,
            Supplier<Settings> settings,
            Residents residents,
            GlobalSubscriptionRegistry registry,
            Routes routes,
            Publisher publisher) {
        this.links = links;
        this.facilities = facilities;
        this.settings = settings;
        this.residents = residents;
        this.registry = registry;
        this.routes = routes;
        this.publisher = publisher;
    }

    /** One listener's subscriptions, which share its inbox. */
    final class Handle extends Enrolment implements ListenerRegistration {
        private final String group;
        private final List<Long> numbers = new ArrayList<>(1);
        private final List<Inbox> inboxes = new ArrayList<>(1);

        /** Each is freed once, however often the handle is closed. */
        private final Queue<Seats.Seat> taken = new ConcurrentLinkedQueue<>();

        private long version;
        private volatile boolean forGood;

        private Handle(String group, Consumer<Enrolment> onEnd) {
            super(facilities.platform(), onEnd);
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
            return registry.spread(version);
        }

        @Override
        public void unsubscribe() {
            forGood = true;
            close();
        }

        /** Out of the registry first, so that what is given back is not chosen for this instance again. */
        @Override
        void end() {
            numbers.forEach(number -> registry.remove(number, forGood));
            for (Seats.Seat seat; (seat = taken.poll()) != null; ) {
                seats.free(seat);
            }
            numbers.forEach(residents::close);
            inboxes.forEach(Inbox::close);
        }

        @Override
        boolean isCalledElsewhere() {
            return inboxes.stream().anyMatch(Inbox::isCalledElsewhere);
        }

        private Inbox newInbox(@Nullable Listener listener) {
            Inbox inbox = inboxFor(listener);
            inboxes.add(inbox);
            return inbox;
        }
    }

    /** An inbox that outlives the subscriptions that share it. */
    Inbox sharedInbox() {
        return inboxFor(null);
    }

    synchronized Handle register(Request request, @Nullable Inbox shared, Consumer<Enrolment> onEnd) {
        String filter = request.filterJson();
        request.ears().forEach(ear -> refuseSharedDefaultName(request, keyOf(request, ear)));
        Handle handle = new Handle(request.groupName(), onEnd);
        try {
            Inbox inbox = shared == null ? handle.newInbox(request.toldOfMisses()) : shared;
            request.ears().forEach(ear -> add(handle, inbox, request, filter, ear));
        } catch (RuntimeException e) {
            handle.forGood = true;
            handle.end();
            throw e;
        }
        return handle;
    }

    private void add(Handle handle, Inbox inbox, Request request, String filter, Hearing<?> ear) {
        long number = ++lastNumber;
        String id = SubscriptionEntry.idOf(links.self().member(), number);
        GroupKey key = keyOf(request, ear);
        Policy policy = request.policy();
        Settings now = settings.get();
        int capacity = request.capacity() == 0 ? now.queueCapacity() : request.capacity();
        QueueShape shape = QueueShape.of(
                capacity,
                (int) Math.min(now.queueMaxBytes(), facilities.memory().maxQueueBytes()),
                request.overflow());

        Subscription subscription =
                new Subscription(id, shape, policy.watchesLoad(), inbox, ear, facilities, links::memberCount);
        Resident resident = new Resident(subscription, null, null);
        if (policy.kind() == Policy.Kind.CUSTOM) {
            Recipient<?> forwarding = publisher.relay(key, number, request.selector(), ear.reader());
            Subscription relay = new Subscription(
                    id,
                    Instance.relayShape(shape),
                    false,
                    handle.newInbox(null),
                    forwarding,
                    facilities,
                    links::memberCount);
            resident = new Resident(subscription, new Resident.OwnSelector(request.selector(), ear.reader()), relay);
        }
        handle.numbers.add(number);
        residents.add(number, resident);
        Seats.Seat seat = seats.take(key);
        handle.taken.add(seat);
        long since = registry.nextSince(facilities.platform().currentTimeMillis());
        handle.version = registry.add(new SubscriptionEntry(
                number,
                key.name(),
                ear.types(),
                policy.word(),
                filter,
                shape,
                since,
                seat.number(),
                key.data(),
                request.role()));
    }

    /** Two listeners that merely come from one class would otherwise split the events, or follow each other's policy. */
    private void refuseSharedDefaultName(Request request, GroupKey key) {
        Policy policy = request.policy();
        Instance other = request.group() == null
                ? routes.table()
                        .instancesOf(key)
                        .filter(Instance::isLocal)
                        .findFirst()
                        .orElse(null)
                : null;
        if (other != null && (policy.picks() || policy.kind() != other.policy().kind())) {
            throw new IllegalStateException("Bundle " + request.bundle() + " already has a listener for "
                    + key.type() + " with the policy " + other.policy().word() + " under the default group name "
                    + key.name() + ". Give each a name with group(...).");
        }
    }

    private Inbox inboxFor(@Nullable Listener listener) {
        return new Inbox(facilities, () -> settings.get().listenerAttempts(), listener);
    }

    private static GroupKey keyOf(Request request, Hearing<?> ear) {
        return new GroupKey(
                request.groupName(),
                ear.types().get(0),
                request.data(),
                request.role() == SubscriptionEntry.Role.OBSERVER);
    }
}

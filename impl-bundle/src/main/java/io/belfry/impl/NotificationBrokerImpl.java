package io.belfry.impl;

import io.belfry.api.Guarantee;
import io.belfry.api.Priority;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.Counter;
import io.belfry.api.keys.KeyAdmin;
import io.belfry.dispatcher.internal.flow.QueuedEvent;
import io.belfry.dispatcher.internal.flow.WaitBudget;
import io.belfry.dispatcher.internal.link.LinkHandler;
import io.belfry.dispatcher.internal.link.LinkTable;
import io.belfry.dispatcher.internal.link.MemberIdentity;
import io.belfry.dispatcher.internal.link.MemberLink;
import io.belfry.dispatcher.internal.link.Sink;
import io.belfry.dispatcher.internal.wire.FrameReader;
import io.belfry.impl.admin.BrokerOverview;
import io.belfry.impl.admin.DropLog;
import io.belfry.impl.admin.MemberSurvey;
import io.belfry.impl.admin.MemoryHolders;
import io.belfry.impl.cluster.ProviderAttachment;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.delivery.EventBatcher;
import io.belfry.impl.delivery.LocalInstances;
import io.belfry.impl.delivery.MemoryReclaimer;
import io.belfry.impl.gossip.GlobalSubscriptionRegistry;
import io.belfry.impl.handover.HandoverCoordinator;
import io.belfry.impl.internal.BrokerServices;
import io.belfry.impl.keys.KeyAdminImpl;
import io.belfry.impl.keys.Keyring;
import io.belfry.impl.lending.BrokerBindingRouter;
import io.belfry.impl.lending.BrokerChangeRouter;
import io.belfry.impl.lending.BrokerClusterState;
import io.belfry.impl.publishing.Callbacks;
import io.belfry.impl.publishing.EventPublisher;
import io.belfry.impl.publishing.PendingPublishes;
import io.belfry.impl.publishing.StoredEventSender;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.GroupQueues;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.impl.settings.Settings;
import io.belfry.impl.subscribing.BrokerClient;
import io.belfry.impl.subscribing.DurableInstances;
import io.belfry.impl.subscribing.Interests;
import io.belfry.impl.subscribing.Subscriptions;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.Platform;
import io.belfry.spi.DistributedPubSubProxy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One member's broker. It is complete without a provider, and joins a cluster when it is given one. Applications use
 * it through a {@link #client}. Safe for any thread.
 */
public final class NotificationBrokerImpl implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NotificationBrokerImpl.class);

    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int TICKS_PER_GOSSIP = 10;
    private static final int TICKS_PER_DROP_LOG = 100;
    private static final long FLUSH_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long FLUSH_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private final Facilities facilities;
    private final EventBatcher batcher;
    private final LocalInstances localInstances;
    private final Callbacks callbacks;
    private final Callbacks diskCallbacks;
    private final LinkTable links;
    private final RoutingUpdater routes;
    private final GroupQueues queues;
    private final HandoverCoordinator handovers;
    private final GlobalSubscriptionRegistry registry;
    private final PendingPublishes pendingPublishes;
    private final EventPublisher publisher;
    private final StoredEventSender storedEvents;
    private final DurableInstances durables;
    private final Subscriptions subscriptions;
    private final Interests interests;
    private final Keyring keyring;
    private final KeyAdmin keys;
    private final ProviderAttachment attachment;
    private final MemberSurvey survey;
    private final MemoryHolders holders;
    private final MemoryReclaimer reclaimer;
    private final DropLog dropLog;
    private final BrokerView view;
    private final Set<BrokerClient> clients = new LinkedHashSet<>();

    private volatile Settings settings;
    private volatile Optional<String> refusedSettings = Optional.empty();
    private volatile boolean stopped;
    private boolean stopping;
    private long ticks;

    private NotificationBrokerImpl(Settings initial, Platform platform, long incarnation) {
        settings = initial;
        MemberIdentity self = new MemberIdentity(initial.clusterName(), initial.memberName(), incarnation);
        facilities = Facilities.on(platform);
        facilities.memory().setLimit(initial.memoryMaxBytes());
        batcher = new EventBatcher(facilities);
        localInstances = new LocalInstances(batcher);
        callbacks = new Callbacks(platform.listeners());
        diskCallbacks = new Callbacks(platform.listeners());
        links = new LinkTable(self, facilities, new Switchboard());
        queues = new GroupQueues(facilities, this::settings, this::onOwnersChanged);
        routes =
                new RoutingUpdater(self.member(), localInstances, queues, facilities.warnings(), this::onRoutesChanged);
        registry = new GlobalSubscriptionRegistry(links, platform, this::settings, routes, callbacks);
        pendingPublishes = new PendingPublishes(facilities, this::settings, routes::routing, queues);
        handovers = new HandoverCoordinator(self, facilities, this::settings, registry, routes, pendingPublishes);
        publisher = new EventPublisher(self, facilities, this::settings, routes, pendingPublishes, batcher, callbacks);
        storedEvents = new StoredEventSender(facilities, routes, publisher, pendingPublishes);
        durables = new DurableInstances(registry, routes, queues, storedEvents);
        subscriptions = new Subscriptions(
                links,
                facilities,
                this::settings,
                localInstances,
                registry,
                routes,
                publisher,
                handovers.owners(),
                durables);
        interests = new Interests(facilities, routes::table);
        keyring = new Keyring(facilities, this::onKeysChanged);
        keys = new KeyAdminImpl(keyring, platform);
        attachment = new ProviderAttachment(links, facilities, keyring, this::settings, this::flush);
        survey = new MemberSurvey(links, platform, callbacks, localInstances, this::counters);
        holders = new MemoryHolders(facilities.memory(), localInstances, routes, pendingPublishes);
        reclaimer = new MemoryReclaimer(facilities, localInstances);
        dropLog = new DropLog(facilities.counters());
        view = new BrokerOverview(
                this::settings,
                () -> refusedSettings,
                links,
                attachment,
                registry,
                routes,
                publisher,
                survey,
                holders,
                handovers,
                platform);
    }

    /**
     * Starts a broker.
     *
     * @param incarnation random, and new at each start; event ids begin with it
     */
    public static NotificationBrokerImpl start(Settings settings, Platform platform, long incarnation) {
        NotificationBrokerImpl broker = new NotificationBrokerImpl(settings, platform, incarnation);
        broker.keyring.follow(settings);
        broker.registry.settingsChanged(null);
        broker.attachment.settingsChanged();
        platform.schedule(broker::tick, TICK_NANOS);
        return broker;
    }

    /**
     * Opens the broker to one bundle.
     *
     * @param bundle the first part of its groups' default names
     * @param loader the only class loader that its events' classes are loaded through
     */
    public synchronized BrokerClient client(String bundle, ClassLoader loader) {
        BrokerClient client = new BrokerClient(bundle, loader, publisher, subscriptions, interests, this::forget);
        clients.add(client);
        if (stopping) {
            client.close();
        }
        return client;
    }

    public BrokerView view() {
        return view;
    }

    public KeyAdmin keys() {
        return keys;
    }

    /** Opens the broker to storage. */
    public BrokerServices services() {
        BrokerClient client = client("io.belfry", BrokerServices.class.getClassLoader());
        return new BrokerServices(
                new BrokerClusterState(this::settings, attachment, registry),
                new BrokerChangeRouter(
                        facilities, routes, localInstances, storedEvents, pendingPublishes, handovers.owners(), client),
                new BrokerBindingRouter(registry, routes, client, view()),
                handovers.owners()::useLeases,
                durables,
                holders::account,
                callbacks,
                diskCallbacks);
    }

    public Settings settings() {
        return settings;
    }

    /** Applies settings that {@link Settings#hasSameIdentity name the same member}. */
    public void apply(Settings next) {
        if (!next.hasSameIdentity(settings)) {
            throw new IllegalArgumentException("A running broker cannot change its member's or its cluster's name.");
        }
        // First, so that settings which ask for keys are never in force without them.
        keyring.follow(next);
        settings = next;
        facilities.memory().setLimit(next.memoryMaxBytes());
        refusedSettings = Optional.empty();
        registry.settingsChanged(null);
        attachment.settingsChanged();
    }

    /** Shows the operator why newer settings were not applied. */
    public void showRefusedSettings(String why) {
        refusedSettings = Optional.of(why);
    }

    /** Confirms nothing until it is given settings, since it may belong to a cluster that it does not know of. */
    public void awaitSettings(String why) {
        registry.settingsChanged(why);
    }

    /** Says whether the container has topics. If so, nothing is confirmed without their bindings. */
    public void expectBindings(boolean installed) {
        registry.expectBindings(installed);
    }

    /** Whether this member has no storage, or its replica has caught up with a leader since storage started. */
    public boolean isStorageUp() {
        return registry.isStorageUp();
    }

    /** Changes to a provider, or to none, after sending what the one before it can still carry. */
    public void useProvider(@Nullable DistributedPubSubProxy provider) {
        if (!stopped) {
            attachment.use(provider);
        }
    }

    /** Ends every registration, sends what is held for other members, and fails the receipts that are left. */
    @Override
    public void close() {
        List<BrokerClient> open;
        synchronized (this) {
            if (stopping) {
                return;
            }
            stopping = true;
            open = List.copyOf(clients);
        }
        BrokerClient.closeAll(open);
        publisher.close();
        attachment.use(null);
        stopped = true;
        pendingPublishes.close();
        queues.close();
        registry.close();
        survey.close();
        links.close();
        dropLog.write();
    }

    /** Stops without sending what is held, for when the network is known to be gone. */
    public void abort() {
        handovers.owners().silence();
        links.useSession(null);
        close();
    }

    private synchronized void forget(BrokerClient client) {
        clients.remove(client);
    }

    private void onRoutesChanged() {
        publisher.reconsider();
        pendingPublishes.reconsider();
        interests.changed();
    }

    private void onOwnersChanged(GroupKey group) {
        handovers.wake(group);
    }

    private void onKeysChanged() {
        attachment.settingsChanged();
    }

    private void flush() {
        links.settleAccounts();
        WaitBudget patience = new WaitBudget(facilities.platform(), FLUSH_NANOS);
        // While the broker goes on, unconfirmed events wait for the next provider.
        while ((publisher.isClosed() && links.hasSession() && (!queues.flush() || pendingPublishes.isHopeful()))
                || !links.isFlushed()) {
            if (Thread.currentThread().isInterrupted() || !patience.pause(FLUSH_POLL_NANOS)) {
                LOG.warn(
                        "Leaving the cluster with {} events unsent and {} unconfirmed.",
                        links.queued(),
                        links.unconfirmed());
                return;
            }
        }
    }

    private void tick() {
        if (stopped) {
            return;
        }
        try {
            ticks++;
            links.tick(settings.memberGrace().toNanos());
            localInstances.tick(links.all());
            reclaimer.tick(settings.slowAfter());
            registry.tick();
            publisher.tick();
            pendingPublishes.tick();
            queues.tick();
            handovers.tick();
            callbacks.tick();
            diskCallbacks.tick();
            if (ticks % TICKS_PER_GOSSIP == 0) {
                registry.gossip();
                keyring.tick();
                subscriptions.memberClaims().tick();
                survey.everySecond();
            }
            if (ticks % TICKS_PER_DROP_LOG == 0) {
                dropLog.write();
            }
        } catch (RuntimeException | Error e) {
            LOG.error("The broker's housekeeping failed; it runs again shortly.", e);
        }
        facilities.platform().schedule(this::tick, TICK_NANOS);
    }

    private Map<Counter, Long> counters() {
        batcher.seal();
        Map<Counter, Long> values = facilities.counters().snapshot();
        values.put(Counter.PUBLISHED, publisher.published());
        values.put(Counter.QUEUED, localInstances.queued() + links.queued() + queues.held());
        values.put(Counter.CLAIMS, (long) registry.countOwnClaims());
        values.put(Counter.UNCONFIRMED, links.unconfirmed());
        values.put(Counter.PENDING_BYTES, pendingPublishes.pendingBytes());
        values.put(Counter.MEMORY_BYTES, facilities.memory().used());
        return values;
    }

    /** Forwards the links' callbacks to the parts of the broker that handle them. */
    private final class Switchboard implements LinkHandler {
        @Override
        public void onEstablished(MemberLink link) {
            registry.onEstablished(link);
        }

        @Override
        public void onChanged(MemberLink link) {
            if (!link.isUsable()) {
                handovers.owners().onMemberLost();
            }
            registry.onChanged(link);
            pendingPublishes.reconsider();
        }

        @Override
        public void onClosed(MemberLink link) {
            handovers.owners().onMemberLost();
            registry.onClosed(link);
        }

        @Override
        public void onControl(MemberLink link, FrameReader message) {
            int topic = message.number(Integer.MAX_VALUE);
            if (topic == GlobalSubscriptionRegistry.TOPIC) {
                registry.onMessage(link, message);
            } else if (topic == MemberSurvey.TOPIC) {
                survey.onMessage(link, message);
            } else if (topic == HandoverCoordinator.TOPIC) {
                handovers.onMessage(link, message);
            }
        }

        @Override
        public QueuedEvent unload(byte[] bytes, Priority priority, Guarantee guarantee, int size, long deadline) {
            BrokerEvent event = BrokerEvent.received(bytes, priority, guarantee, size);
            return new BudgetedEvent(event, settings.eventLimits(), facilities.memory(), deadline);
        }

        @Override
        public @Nullable Sink sinkOf(long channel) {
            return localInstances.sinkOf(channel);
        }
    }
}

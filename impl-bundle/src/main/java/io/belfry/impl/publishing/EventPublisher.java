package io.belfry.impl.publishing;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Guarantee;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.Priority;
import io.belfry.api.PublishException;
import io.belfry.api.Receipt;
import io.belfry.api.Selector;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.dispatcher.internal.flow.WaitBudget;
import io.belfry.dispatcher.internal.link.MemberIdentity;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.delivery.EventBatcher;
import io.belfry.impl.delivery.EventDecoder;
import io.belfry.impl.delivery.Recipient;
import io.belfry.impl.delivery.Subscription;
import io.belfry.impl.routing.EventRoute;
import io.belfry.impl.routing.GroupKey;
import io.belfry.impl.routing.Routing;
import io.belfry.impl.routing.RoutingUpdater;
import io.belfry.impl.settings.Settings;
import io.belfry.model.internal.BrokerEvent;
import io.belfry.runtime.internal.Facilities;
import io.belfry.runtime.internal.MemoryBudget;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives each event its id and sends it on its way, on the caller's thread. Safe for any thread. */
public final class EventPublisher {
    private final MemberIdentity self;
    private final Facilities facilities;
    private final Supplier<Settings> settings;
    private final RoutingUpdater routes;
    private final PendingPublishes pendingPublishes;
    private final EventBatcher batcher;
    private final Callbacks callbacks;
    private final HeldEvents held;
    private final AtomicLong sequence = new AtomicLong();
    private volatile boolean closed;

    /** The memory in use when a wait for memory last timed out, or 0. No publisher waits again until some is freed. */
    private volatile long starvedAt;

    public EventPublisher(
            MemberIdentity self,
            Facilities facilities,
            Supplier<Settings> settings,
            RoutingUpdater routes,
            PendingPublishes pendingPublishes,
            EventBatcher batcher,
            Callbacks callbacks) {
        this.batcher = batcher;
        this.self = self;
        this.facilities = facilities;
        this.settings = settings;
        this.routes = routes;
        this.pendingPublishes = pendingPublishes;
        this.callbacks = callbacks;
        this.held = new HeldEvents(facilities.platform(), routes::routing, pendingPublishes);
    }

    /** Publishes with the default properties, and returns whether no chosen instance lost the event. */
    public boolean publish(Notification notification, boolean mayWait) {
        if (closed) {
            throw new IllegalStateException("The broker has stopped, so nothing was published.");
        }
        return atMostOnce(event(notification, MessageProperties.defaults(), sequence.incrementAndGet()), mayWait, null);
    }

    public CompletionStage<Receipt> publish(Notification notification, MessageProperties given, boolean mayWait) {
        MessageProperties properties = MessageProperties.copyOf(given);
        UUID id = new UUID(self.incarnation(), sequence.incrementAndGet());
        BrokerEvent event = event(notification, properties, id.getLeastSignificantBits());
        if (closed) {
            return refuse(id, "The broker has stopped.");
        }
        if (callbacks.isCongested() && !(mayWait && awaitCallbacks())) {
            return refuse(id, "Too many receipts are waiting for the actions that depend on earlier ones.");
        }
        if (properties.guarantee() == Guarantee.AT_LEAST_ONCE) {
            Duration deadline = properties.deadline().orElse(settings.get().receiptDeadline());
            return atLeastOnce(id, event, deadline, mayWait);
        }
        OpenReceipt receipt = new OpenReceipt(id, callbacks, facilities.counters());
        atMostOnce(event, mayWait, receipt);
        return receipt.stage();
    }

    /** The event that publishing would make, for a dry run. */
    public BrokerEvent sample(Notification notification, MessageProperties properties) {
        return event(notification, MessageProperties.copyOf(properties), 0);
    }

    public long published() {
        return sequence.get();
    }

    public boolean isClosed() {
        return closed;
    }

    /** What this member knows of who listens has changed. */
    public void reconsider() {
        held.reconsider();
    }

    public void tick() {
        held.tick();
        MemoryBudget memory = facilities.memory();
        if (starvedAt > 0 && memory.used() < starvedAt - memory.limit() / 32) {
            starvedAt = 0;
        }
    }

    public void close() {
        closed = true;
        held.close();
    }

    private BrokerEvent event(Notification notification, MessageProperties properties, long number) {
        long now = facilities.platform().currentTimeMillis();
        return BrokerEvent.of(notification, properties, self.member(), self.incarnation(), number, now);
    }

    private boolean atMostOnce(BrokerEvent event, boolean mayWait, @Nullable OpenReceipt receipt) {
        Settings now = settings.get();
        BudgetedEvent budgeted = new BudgetedEvent(event, now.eventLimits(), facilities.memory(), 0);
        if (!budgeted.fits()) {
            awaitMemory(budgeted, mayWait ? now.slowAfter() : Duration.ZERO);
        }
        Routing known = routes.routing();
        EventRoute route = known.present().route(event.kind());
        Subscription[] audience =
                event.priority() == Priority.NORMAL && known.coverage().deputy().isEmpty()
                        ? route.batchAudience()
                        : null;
        if (batcher.offer(budgeted, audience)) {
            if (receipt != null) {
                receipt.routed(requireNonNull(audience).length, 0, List.of());
            }
            return true;
        }
        Fanout fanout =
                new Fanout(facilities, budgeted, mayWait ? now.slowAfter().toNanos() : 0, receipt);
        known.choose(route, event, fanout);
        if (fanout.choseNobody()) {
            facilities.counters().increment(Counter.UNHEARD);
        }
        return fanout.finish();
    }

    private CompletionStage<Receipt> atLeastOnce(UUID id, BrokerEvent event, Duration deadline, boolean mayWait) {
        Settings now = settings.get();
        // A type whose name is invalid throws here, before any of the budget is taken.
        event.kind();
        BudgetedEvent budgeted = new BudgetedEvent(
                event,
                now.eventLimits(),
                facilities.memory(),
                facilities.platform().nanoTime() + deadline.toNanos());
        if (!pendingPublishes.reserve(budgeted, mayWait)) {
            return refuse(
                    id,
                    facilities.memory().share() < MemoryBudget.WHOLE || !budgeted.fits()
                            ? "This member's memory budget has no room for more unconfirmed events."
                            : "Unconfirmed events already take the " + pendingPublishes.maxBytes()
                                    + " bytes that pending.max.bytes allows.");
        }
        CompletableFuture<Receipt> receipt = new CompletableFuture<>();
        Routing known = routes.routing();
        if (held.lets(known)) {
            ship(budgeted, known, mayWait ? now.slowAfter().toNanos() : 0, receipt, id);
        } else {
            held.add(new HeldEvents.Held(budgeted, later -> ship(budgeted, later, 0, receipt, id), cause -> {
                PublishException refusal = refusal(id, cause);
                callbacks.execute(() -> receipt.completeExceptionally(refusal));
            }));
        }
        return receipt;
    }

    private void ship(
            BudgetedEvent budgeted, Routing known, long patienceNanos, CompletableFuture<Receipt> receipt, UUID id) {
        if (!pendingPublishes.ship(
                budgeted,
                known,
                patienceNanos,
                AckPlanner::chooseAll,
                result -> callbacks.execute(() -> complete(receipt, id, result)))) {
            facilities.counters().increment(Counter.UNHEARD);
        }
    }

    private void complete(CompletableFuture<Receipt> receipt, UUID id, PendingPublish.Result result) {
        DeliveryOutcome outcome = result.outcome();
        if (outcome.kind() == DeliveryOutcome.Kind.HEARD) {
            receipt.complete(new FinalReceipt(id, outcome.instances(), 0, result.unreachable(), result.endedGroups()));
            return;
        }
        PublishException.Reason reason = switch (outcome.kind()) {
            case UNENCODABLE -> PublishException.Reason.UNENCODABLE;
            case FAILED -> result.absent() ? PublishException.Reason.ABSENT : PublishException.Reason.FAILED;
            default -> PublishException.Reason.UNKNOWN;
        };
        facilities.counters().increment(Counter.RECEIPTS_FAILED);
        receipt.completeExceptionally(
                new PublishException(reason, id.toString(), result.unconfirmed(), outcome.detail()));
    }

    private void awaitMemory(BudgetedEvent budgeted, Duration longest) {
        WaitBudget patience = new WaitBudget(facilities.platform(), longest.toNanos());
        while (!longest.isZero()
                && starvedAt == 0
                && !budgeted.fits()
                && !Thread.currentThread().isInterrupted()) {
            if (!patience.pause(TimeUnit.MILLISECONDS.toNanos(1))) {
                starvedAt = facilities.memory().used();
            }
        }
    }

    private boolean awaitCallbacks() {
        WaitBudget patience = new WaitBudget(
                facilities.platform(), settings.get().receiptDeadline().toNanos());
        while (callbacks.isCongested()) {
            if (Thread.currentThread().isInterrupted() || !patience.pause(TimeUnit.MILLISECONDS.toNanos(1))) {
                return false;
            }
        }
        return true;
    }

    private CompletionStage<Receipt> refuse(UUID id, String why) {
        return CompletableFuture.failedFuture(refusal(id, why));
    }

    private PublishException refusal(UUID id, String why) {
        facilities.counters().increment(Counter.RECEIPTS_FAILED);
        return new PublishException(
                PublishException.Reason.REFUSED, id.toString(), List.of(), why + " Nobody got the event.");
    }

    /** Makes the recipient of the events that members without the application send to a custom selector here. */
    public <T extends Notification> Recipient<T> relay(
            GroupKey group, long number, Selector selector, EventDecoder<T> reader) {
        return new SelectorRelay<>(facilities, settings, routes, pendingPublishes, group, number, selector, reader);
    }
}

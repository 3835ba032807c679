package io.belfry.impl.delivery;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Notification;
import io.belfry.api.admin.Counter;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.impl.internal.ChangeRouter;
import io.belfry.model.internal.EventFormatException;
import io.belfry.runtime.internal.Facilities;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Calls a subscription's recipient with a copy, and books how that ends. For the inbox's thread, except that any may close it. */
final class RecipientCaller {
    private final Subscription subscription;
    private final SubscriptionAccount account;
    private final Inbox inbox;
    private final Facilities facilities;

    /** Null once closed: links and receipts may keep a subscription for a while, and must not keep its bundle. */
    private volatile @Nullable Recipient<?> recipient;

    RecipientCaller(
            Subscription subscription,
            SubscriptionAccount account,
            Inbox inbox,
            Facilities facilities,
            Recipient<?> recipient) {
        this.subscription = subscription;
        this.account = account;
        this.inbox = inbox;
        this.facilities = facilities;
        this.recipient = recipient;
    }

    void close() {
        recipient = null;
    }

    /** Calls the recipient, and returns false if it threw and is to be tried again. */
    boolean deliver(Delivery delivery, boolean lastAttempt) {
        Recipient<?> current = recipient;
        if (current == null) {
            subscription.dropQueued(delivery, Counter.DROPPED_CLOSED, DeliveryOutcome.GONE);
            return true;
        }
        return deliver(current, delivery, lastAttempt);
    }

    /** Calls an asynchronous listener. Returns its stage, to be {@linkplain #conclude concluded}, or null if the copy was dropped. */
    @Nullable
    CompletionStage<?> begin(Delivery delivery) {
        Recipient<?> current = recipient;
        if (current == null) {
            subscription.dropQueued(delivery, Counter.DROPPED_CLOSED, DeliveryOutcome.GONE);
            return null;
        }
        return begin(current, delivery);
    }

    /** Ends an attempt of an asynchronous listener, and returns false if it failed and is to be tried again. */
    boolean conclude(Delivery delivery, @Nullable Throwable failure, boolean lastAttempt) {
        Recipient<?> current = recipient;
        if (current != null) {
            current.afterHearing(delivery.budgeted(), failure == null);
        }
        if (failure != null) {
            return failed(delivery, lastAttempt, failure);
        }
        confirm(delivery, false);
        return true;
    }

    private <T extends Notification> @Nullable CompletionStage<?> begin(Recipient<T> to, Delivery delivery) {
        T notification = read(to, delivery);
        try {
            return notification == null
                    ? null
                    : requireNonNull(
                            to.hear(notification, delivery.budgeted(), delivery.origin(), delivery.slots()),
                            "The listener returned null, and not a stage.");
        } catch (Throwable e) {
            return CompletableFuture.failedFuture(e);
        } finally {
            forgetInterrupt();
        }
    }

    private <T extends Notification> boolean deliver(Recipient<T> to, Delivery delivery, boolean lastAttempt) {
        BudgetedEvent budgeted = delivery.budgeted();
        T notification = read(to, delivery);
        if (notification == null) {
            return true;
        }
        try {
            if (to.defers()) {
                to.hear(notification, budgeted, (slots, outcome) -> finish(delivery, outcome), delivery.slots());
                return true;
            }
            to.hear(notification, budgeted, delivery.origin(), delivery.slots());
        } catch (Throwable e) {
            to.afterHearing(budgeted, false);
            return failed(delivery, lastAttempt, e);
        } finally {
            forgetInterrupt();
        }
        to.afterHearing(budgeted, true);
        confirm(delivery, to.forwards());
        return true;
    }

    /** Returns null if the copy was dropped. */
    private <T extends Notification> @Nullable T read(Recipient<T> to, Delivery delivery) {
        T notification;
        try {
            notification = to.reader().read(delivery.budgeted().event());
        } catch (ChangeRouter.Declined e) {
            subscription.dropQueued(delivery, Counter.DROPPED_DECLINED, DeliveryOutcome.DECLINED);
            return null;
        } catch (RuntimeException | Error e) {
            String cause = e instanceof EventFormatException ? requireNonNull(e.getMessage()) : e.toString();
            String logged = e instanceof EventFormatException misfit ? misfit.withoutContent() : cause;
            facilities
                    .warnings()
                    .warn(
                            "decode " + subscription.id(),
                            "Subscription " + subscription.id() + " cannot take an event: " + logged);
            subscription.dropQueued(delivery, Counter.DROPPED_UNDECODABLE, DeliveryOutcome.failed(cause));
            return null;
        }
        if (inbox.isClosed()) {
            subscription.dropQueued(delivery, Counter.DROPPED_CLOSED, DeliveryOutcome.GONE);
            return null;
        }
        return notification;
    }

    /** An interrupt that one call left behind is not meant for the next. */
    private static void forgetInterrupt() {
        Thread.interrupted();
    }

    private void confirm(Delivery delivery, boolean forwarded) {
        BudgetedEvent budgeted = delivery.budgeted();
        if (forwarded) {
            facilities.counters().increment(Counter.FORWARDED);
        } else {
            facilities.counters().increment(Counter.DELIVERED);
            account.countDelivered();
        }
        account.leaveInTurn(budgeted);
        inbox.release(delivery);
        if (!forwarded || !budgeted.isReliable()) {
            delivery.origin().settle(delivery.slots(), DeliveryOutcome.HEARD);
        }
    }

    private void finish(Delivery delivery, DeliveryOutcome outcome) {
        if (outcome.kind() == DeliveryOutcome.Kind.HEARD) {
            facilities.counters().increment(Counter.DELIVERED);
            account.countDeliveredLater();
            subscription.leave(delivery);
            delivery.origin().settle(delivery.slots(), outcome);
        } else {
            facilities
                    .warnings()
                    .warn(
                            "listener " + subscription.id(),
                            "Subscription " + subscription.id() + " lost " + delivery.budgeted() + ": "
                                    + outcome.detail());
            subscription.dropQueued(delivery, Counter.DROPPED_LISTENER_FAILED, outcome);
        }
    }

    /** Returns false if the copy is to be tried again. */
    private boolean failed(Delivery delivery, boolean attemptsUsed, Throwable cause) {
        if (inbox.isClosed()) {
            subscription.dropQueued(delivery, Counter.DROPPED_CLOSED, DeliveryOutcome.GONE);
            return true;
        }
        // An event that cannot be read now cannot be read later, and the pauses would hold up those behind it.
        boolean lastAttempt = (attemptsUsed || cause instanceof EventFormatException)
                && !delivery.origin().insists();
        facilities
                .warnings()
                .warn(
                        "listener " + subscription.id(),
                        "The listener of subscription " + subscription.id() + " threw on " + delivery.budgeted(),
                        cause);
        if (lastAttempt) {
            subscription.dropQueued(
                    delivery, Counter.DROPPED_LISTENER_FAILED, DeliveryOutcome.failed("its listener threw " + cause));
        }
        return lastAttempt;
    }
}

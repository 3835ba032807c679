package io.belfry.impl.subscribing;

import io.belfry.api.Event;
import io.belfry.api.JsonNotification;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Overflow;
import io.belfry.api.Registration;
import io.belfry.api.Selectors;
import io.belfry.dispatcher.internal.flow.CopySource;
import io.belfry.dispatcher.internal.flow.DeliveryOutcome;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.delivery.EventDecoder;
import io.belfry.impl.delivery.Inbox;
import io.belfry.impl.internal.BindingRouter;
import io.belfry.impl.internal.OwnerListeners;
import io.belfry.model.internal.EventReader;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Several topic bindings that share one inbox. Each copy is settled when the stage that its taker returned completes. */
record SharedInbox(BrokerClient client, Inbox inbox) implements BindingRouter.Tap {
    @Override
    public Registration add(
            String group, String type, NotificationFilter filter, Function<Event<?>, CompletionStage<?>> taker) {
        var intake = new Intake(List.of(type), EventReader.of(JsonNotification.class, client.loader())::read, taker);
        return client.register(
                new SubscriptionRequest(
                        client.name(),
                        group,
                        Selectors.local(),
                        filter,
                        Overflow.WAIT,
                        0,
                        0,
                        null,
                        OwnerListeners.NONE,
                        this,
                        List.of(intake),
                        false),
                inbox);
    }

    private record Intake(
            List<String> types, EventDecoder<JsonNotification> reader, Function<Event<?>, CompletionStage<?>> taker)
            implements ListenerSpec<JsonNotification> {

        @Override
        public @Nullable CompletionStage<?> hear(
                JsonNotification notification, BudgetedEvent budgeted, CopySource origin, int slots) {
            var unused = taker.apply(budgeted.event().viewWith(notification))
                    .whenComplete((value, failure) -> origin.settle(slots, outcomeOf(failure)));
            return null;
        }

        @Override
        public boolean defers() {
            return true;
        }

        private static DeliveryOutcome outcomeOf(@Nullable Throwable failure) {
            if (failure == null) {
                return DeliveryOutcome.HEARD;
            }
            Throwable cause =
                    failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
            String detail = String.valueOf(cause.getMessage());
            return cause instanceof BindingRouter.Unconfirmed
                    ? new DeliveryOutcome(DeliveryOutcome.Kind.UNKNOWN, 0, detail)
                    : DeliveryOutcome.failed(detail);
        }
    }
}

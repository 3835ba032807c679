package io.belfry.impl.subscribing;

import io.belfry.api.Notification;
import io.belfry.dispatcher.internal.flow.CopySource;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.delivery.EventDecoder;
import io.belfry.model.internal.BrokerEvent;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One type that a listener hears, and the call that it hears it by.
 *
 * @param <T> the type
 */
record TypedCallback<T extends Notification>(List<String> types, EventDecoder<T> reader, Call<T> call)
        implements ListenerSpec<T> {
    @FunctionalInterface
    interface Call<T extends Notification> {
        /** Returns the stage of an asynchronous listener, or null. */
        @Nullable
        CompletionStage<?> make(T notification, BrokerEvent event) throws Exception;
    }

    @FunctionalInterface
    interface BlockingCall<T extends Notification> {
        void make(T notification, BrokerEvent event) throws Exception;
    }

    static <T extends Notification> TypedCallback<T> blocking(
            List<String> types, EventDecoder<T> reader, BlockingCall<T> call) {
        return new TypedCallback<>(types, reader, (notification, event) -> {
            call.make(notification, event);
            return null;
        });
    }

    TypedCallback<T> withTypes(List<String> others) {
        return new TypedCallback<>(others, reader, call);
    }

    @Override
    public @Nullable CompletionStage<?> hear(T notification, BudgetedEvent budgeted, CopySource origin, int slots)
            throws Exception {
        return call.make(notification, budgeted.event());
    }
}

package io.belfry.impl.subscribing;

import io.belfry.api.Notification;
import io.belfry.dispatcher.internal.flow.CopySource;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.delivery.EventDecoder;
import io.belfry.model.internal.BrokerEvent;
import java.util.List;

/**
 * One type that a listener hears, and the call that it hears it by.
 *
 * @param <T> the type
 */
record TypedCallback<T extends Notification>(List<String> types, EventDecoder<T> reader, Call<T> call)
        implements ListenerSpec<T> {
    @FunctionalInterface
    interface Call<T> {
        void make(T notification, BrokerEvent event) throws Exception;
    }

    TypedCallback<T> withTypes(List<String> others) {
        return new TypedCallback<>(others, reader, call);
    }

    @Override
    public void hear(T notification, BudgetedEvent budgeted, CopySource origin, int slots) throws Exception {
        call.make(notification, budgeted.event());
    }
}

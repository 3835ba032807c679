package io.belfry.impl.subscribing;

import io.belfry.api.Notification;
import io.belfry.dispatcher.internal.flow.Origin;
import io.belfry.impl.delivery.Parcel;
import io.belfry.impl.delivery.Reading;
import io.belfry.model.internal.BrokerEvent;
import java.util.List;

/**
 * One type that a listener hears, and the call that it hears it by.
 *
 * @param <T> the type
 */
record Ear<T extends Notification>(List<String> types, Reading<T> reader, Call<T> call) implements Hearing<T> {
    @FunctionalInterface
    interface Call<T> {
        void make(T notification, BrokerEvent event) throws Exception;
    }

    Ear<T> withTypes(List<String> others) {
        return new Ear<>(others, reader, call);
    }

    @Override
    public void hear(T notification, Parcel parcel, Origin origin, int slots) throws Exception {
        call.make(notification, parcel.event());
    }
}

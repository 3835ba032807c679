package io.belfry.impl.subscribing;

import io.belfry.api.Notification;
import io.belfry.dispatcher.internal.flow.CopySource;
import io.belfry.impl.delivery.BudgetedEvent;
import io.belfry.impl.delivery.EventDecoder;
import io.belfry.impl.delivery.Recipient;
import io.belfry.impl.handover.KeyedOwner;
import io.belfry.model.internal.BrokerEvent;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A listener whose events its {@link KeyedOwner} sees first.
 *
 * @param <T> the type that was subscribed to
 */
record OwnedRecipient<T extends Notification>(Recipient<T> listener, KeyedOwner owner)
        implements Recipient<T>, EventDecoder<T> {
    @Override
    public EventDecoder<T> reader() {
        return this;
    }

    @Override
    public T read(BrokerEvent event) {
        T notification;
        try {
            notification = listener.reader().read(event);
        } catch (RuntimeException e) {
            owner.afterEvent(event, false);
            throw e;
        }
        owner.admit(event);
        return notification;
    }

    @Override
    public @Nullable CompletionStage<?> hear(T notification, BudgetedEvent budgeted, CopySource origin, int slots)
            throws Exception {
        return listener.hear(notification, budgeted, origin, slots);
    }

    @Override
    public void afterHearing(BudgetedEvent budgeted, boolean handled) {
        owner.afterEvent(budgeted.event(), handled);
    }
}

package io.belfry.impl.delivery;

import io.belfry.dispatcher.internal.flow.CopySource;

/** One copy in an inbox. */
record Delivery(Subscription subscription, BudgetedEvent budgeted, int slots, CopySource origin) {
    Delivery from(CopySource other) {
        return new Delivery(subscription, budgeted, slots, other);
    }
}

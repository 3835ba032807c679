package io.belfry.impl.delivery;

import io.belfry.dispatcher.internal.flow.Origin;

/** One copy in an inbox. */
record Delivery(Subscription subscription, Parcel parcel, int slots, Origin origin) {}

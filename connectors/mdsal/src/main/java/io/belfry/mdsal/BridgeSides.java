package io.belfry.mdsal;

import io.belfry.api.NotificationProviderService;
import java.util.Optional;
import org.opendaylight.mdsal.dom.api.DOMNotificationPublishService;
import org.opendaylight.mdsal.dom.api.DOMNotificationService;

/** The two sides of the bridge on one member. */
record BridgeSides(
        String member,
        NotificationProviderService broker,
        DOMNotificationService notifications,
        DOMNotificationPublishService publisher,
        Optional<ListenerDemand> audience) {}

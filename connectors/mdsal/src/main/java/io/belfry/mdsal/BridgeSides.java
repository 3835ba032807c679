package io.belfry.mdsal;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.admin.BrokerView;
import java.util.Optional;
import org.opendaylight.mdsal.dom.api.DOMNotificationPublishService;
import org.opendaylight.mdsal.dom.api.DOMNotificationService;

/** The two sides of the bridge on one member. */
record BridgeSides(
        BrokerView view,
        NotificationProviderService broker,
        DOMNotificationService notifications,
        DOMNotificationPublishService publisher,
        Optional<ListenerDemand> audience,
        PolicyListeners policyListeners) {
    String member() {
        return view.memberName();
    }
}

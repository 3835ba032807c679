package io.belfry.bench.systems;

import io.belfry.api.NotificationProviderService;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.PortStats;
import io.belfry.bench.harness.Publisher;
import io.belfry.bench.harness.Tally;
import io.belfry.dispatcher.internal.runtime.ThreadPlatform;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.impl.settings.Settings;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** A one-node broker with default settings. */
public final class BelfryLocal implements LocalSystem {
    @Override
    public Publisher start(List<Tally> listeners) {
        NotificationProviderService service = NotificationBrokerImpl.start(
                        Settings.DEFAULTS,
                        new ThreadPlatform(),
                        ThreadLocalRandom.current().nextLong())
                .client("bench", PortStats.class.getClassLoader());
        listeners.forEach(listener -> service.registerNotificationListener(PortStats.class, listener::hear));
        return service::publish;
    }
}

package io.belfry.bench.systems;

import io.belfry.api.NotificationProviderService;
import io.belfry.bench.harness.PortStats;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.ThreadPlatform;
import io.belfry.spi.DistributedPubSubProxy;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Starts brokers that are given their names and addresses, and default settings otherwise. */
final class Brokers {
    private Brokers() {}

    static NotificationBrokerImpl alone() {
        return start(Settings.DEFAULTS);
    }

    static NotificationBrokerImpl member(String name, String members, DistributedPubSubProxy provider) {
        NotificationBrokerImpl broker = start(Settings.parse(Map.of("member.name", name, "members", members)));
        broker.useProvider(provider);
        return broker;
    }

    static NotificationProviderService service(NotificationBrokerImpl broker) {
        return broker.client("bench", PortStats.class.getClassLoader());
    }

    private static NotificationBrokerImpl start(Settings settings) {
        return NotificationBrokerImpl.start(
                settings, new ThreadPlatform(), ThreadLocalRandom.current().nextLong());
    }
}

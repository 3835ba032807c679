package io.belfry.testkit.internal.contract;

import io.belfry.api.NotificationProviderService;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.impl.settings.Settings;
import io.belfry.runtime.internal.ThreadPlatform;
import io.belfry.spi.DistributedPubSubProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** Real brokers on the provider under test. For the test's thread. */
public final class ContractBrokers implements AutoCloseable {
    private final String cluster = ContractCluster.newClusterName();
    private final ThreadPlatform platform = new ThreadPlatform();
    private final List<NotificationBrokerImpl> brokers = new ArrayList<>();
    private final List<String> members;

    public ContractBrokers(LoopbackMember... seats) {
        members = Stream.of(seats).map(LoopbackMember::entry).toList();
    }

    public NotificationProviderService start(LoopbackMember self, DistributedPubSubProxy provider) {
        Settings settings =
                Settings.parse(Map.of("cluster.name", cluster, "member.name", self.name(), "members", members));
        NotificationBrokerImpl broker = NotificationBrokerImpl.start(
                settings, platform, ThreadLocalRandom.current().nextLong());
        brokers.add(broker);
        broker.useProvider(provider);
        return broker.client("contract", ContractBrokers.class.getClassLoader());
    }

    public void awaitCluster() {
        Waits.until(
                () -> "the brokers to meet; their problems: "
                        + brokers.stream()
                                .map(broker -> broker.view().problems())
                                .toList(),
                () -> brokers.stream().allMatch(this::reachesAll));
    }

    @Override
    public void close() {
        brokers.forEach(NotificationBrokerImpl::close);
        platform.close();
    }

    private boolean reachesAll(NotificationBrokerImpl broker) {
        return broker.view().members().stream().allMatch(member -> member.isLocal() || member.isReachable());
    }
}

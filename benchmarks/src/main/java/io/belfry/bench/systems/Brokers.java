package io.belfry.bench.systems;

import io.belfry.api.NotificationProviderService;
import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.Waiting;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.impl.settings.Settings;
import io.belfry.node.DataSettings;
import io.belfry.node.StorageNode;
import io.belfry.provider.akka.AkkaPubSubBrokerProxy;
import io.belfry.runtime.internal.ThreadPlatform;
import io.belfry.spi.DistributedPubSubProxy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Starts brokers that are given their names and addresses, and default settings otherwise. */
final class Brokers {
    private Brokers() {}

    static NotificationBrokerImpl alone() {
        return start(Settings.DEFAULTS);
    }

    static NotificationBrokerImpl member(
            String name, String members, Optional<Path> keys, DistributedPubSubProxy provider) {
        Map<String, String> settings = new HashMap<>(Map.of("member.name", name, "members", members));
        keys.ifPresent(folder -> settings.put("keys", folder.toString()));
        NotificationBrokerImpl broker = start(Settings.parse(settings));
        broker.useProvider(provider);
        return broker;
    }

    /** One of several members, numbered from 0, that listen on these ports. */
    static NotificationBrokerImpl onAkka(int member, List<Integer> ports) {
        String members = IntStream.range(0, ports.size())
                .mapToObj(each -> "node-" + each + "=" + BenchPorts.HOST + ":" + ports.get(each))
                .collect(Collectors.joining(","));
        return member("node-" + member, members, Optional.empty(), new AkkaPubSubBrokerProxy());
    }

    static NotificationProviderService service(NotificationBrokerImpl broker) {
        return broker.client("bench", NetworkEvent.class.getClassLoader());
    }

    /** Starts the trees and topics of a broker, and returns once they are ready. */
    static StorageNode storage(NotificationBrokerImpl broker, Path folder) {
        return storage(broker, folder, Map.of());
    }

    static StorageNode storage(NotificationBrokerImpl broker, Path folder, Map<String, String> settings) {
        StorageNode node = StorageNode.start(broker.services(), DataSettings.parse(settings, folder));
        Waiting.until(() -> node.shards().get(0).isReady());
        return node;
    }

    static <T> T await(CompletionStage<T> stage) {
        return stage.toCompletableFuture().join();
    }

    private static NotificationBrokerImpl start(Settings settings) {
        return NotificationBrokerImpl.start(
                settings, new ThreadPlatform(), ThreadLocalRandom.current().nextLong());
    }
}

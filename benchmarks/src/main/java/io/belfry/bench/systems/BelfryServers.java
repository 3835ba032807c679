package io.belfry.bench.systems;

import static java.util.Objects.requireNonNull;

import io.belfry.api.Selectors;
import io.belfry.api.admin.MemberView;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.ClusterSystem;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.Waiting;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.node.StorageNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Three voters with default settings, over Akka. The client is a fourth member, as an application is, with no vote and no replica of the topic. */
public final class BelfryServers implements ClusterSystem.InJvms {
    private static final List<String> VOTERS = List.of("node-0", "node-1", "node-2");
    private static final LogicalDatastoreType STORE = LogicalDatastoreType.OPERATIONAL;

    private @Nullable StorageNode client;

    @Override
    public void serve(int member, List<Integer> ports, Path folder) {
        join(member, ports, folder);
    }

    @Override
    public void connect(List<Integer> ports, Path folder) {
        client = join(MEMBERS, ports, folder);
    }

    @Override
    public BenchPublisher open(Work work, CountingListener listener) {
        StorageNode node = requireNonNull(client);
        return switch (work) {
            case TOPIC -> {
                Brokers.await(node.createShard(BelfryTopics.TOPIC, VOTERS));
                Brokers.await(
                        node.topics().create(BelfryTopics.TOPIC, Map.of(TopicAttributes.SHARD, BelfryTopics.TOPIC)));
                yield BelfryTopics.fill(node.topics(), listener);
            }
            case COMMIT, SERIAL_COMMIT -> committer(node.data("bench"), work, listener);
            case SERIAL_READ -> reader(node.data("bench"), listener);
        };
    }

    private static BenchPublisher committer(DataBroker data, Work work, CountingListener listener) {
        Brokers.await(data.registerDataChangeListener(
                        STORE,
                        PathPattern.parse("/" + work.scenario + "/*/sequence"),
                        event -> Stream.concat(event.created().values().stream(), event.updated().values().stream())
                                .forEach(number -> listener.hear(NetworkEvent.numbered((Long) requireNonNull(number)))),
                        DataChangeScope.SUBTREE,
                        Selectors.local())
                .spread());
        return Confirming.of(
                work.inFlight,
                event -> data.newTransaction()
                        .put(
                                STORE,
                                DataPath.of(work.scenario, "s" + event.sequence() % BelfryData.SWITCHES, "sequence"),
                                event.sequence())
                        .commit());
    }

    private static BenchPublisher reader(DataBroker data, CountingListener listener) {
        DataPath path = DataPath.of("read", "state");
        Brokers.await(data.newTransaction().put(STORE, path, "up").commit());
        return event -> {
            if (Brokers.await(data.read(STORE, path)).equals(Optional.of("up"))) {
                listener.hear(event);
            }
        };
    }

    private static StorageNode join(int member, List<Integer> ports, Path folder) {
        NotificationBrokerImpl broker = Brokers.onAkka(member, ports);
        StorageNode node = Brokers.storage(
                broker, folder.resolve("node-" + member), Map.of("first.voters", String.join(",", VOTERS)));
        Waiting.until(() -> broker.view().members().stream().allMatch(MemberView::isReachable));
        return node;
    }
}

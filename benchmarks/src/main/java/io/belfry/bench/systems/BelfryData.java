package io.belfry.bench.systems;

import static java.util.Objects.requireNonNull;

import io.belfry.api.ListenerRegistration;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selectors;
import io.belfry.api.admin.MemberView;
import io.belfry.api.data.Commit;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CommitSystem;
import io.belfry.bench.harness.CommitSystem.Kind;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.Waiting;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.node.StorageNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Three data brokers with default settings, over Akka. Each commit sets one leaf of one of a thousand switches. */
public sealed class BelfryData implements CommitSystem permits BelfryListener {
    private static final LogicalDatastoreType STORE = LogicalDatastoreType.OPERATIONAL;
    static final int SWITCHES = 1_000;
    private static final int PORTS = 1_000;
    private static final int UNRELATED_LISTENERS = 10_000;

    private BooleanSupplier leading = () -> false;

    @Override
    public BenchPublisher start(int member, List<Integer> ports, Path folder, Load load, CountingListener listener) {
        NotificationBrokerImpl broker = Brokers.onAkka(member, ports);
        StorageNode shard = Brokers.storage(broker, folder);
        DataBroker data = shard.data("bench");
        Waiting.until(() -> broker.view().members().stream().allMatch(MemberView::isReachable));
        if (load.kind() == Kind.CROWDED_COMMIT) {
            crowd(data, member, ports.size());
        }
        data.registerDataChangeListener(
                        STORE,
                        PathPattern.parse("/switches/*/sequence"),
                        event -> Stream.concat(event.created().values().stream(), event.updated().values().stream())
                                .forEach(number -> listener.hear(NetworkEvent.numbered((Long) requireNonNull(number)))),
                        DataChangeScope.SUBTREE)
                .spread()
                .toCompletableFuture()
                .join();
        leading = () -> shard.shards().get(0).leader().equals(Optional.of("node-" + member));
        return committer(Brokers.service(broker), data, member, new Semaphore(load.inFlight()));
    }

    BenchPublisher committer(NotificationProviderService broker, DataBroker data, int member, Semaphore room) {
        return event -> {
            room.acquire();
            // The listener notices a commit that failed.
            var unused = commit(data, event.sequence()).whenComplete((commit, failure) -> room.release());
        };
    }

    static CompletionStage<Commit> commit(DataBroker data, long sequence) {
        return data.newTransaction()
                .put(STORE, DataPath.of("switches", "s" + sequence % SWITCHES, "sequence"), sequence)
                .commit();
    }

    @Override
    public boolean leads() {
        return leading.getAsBoolean();
    }

    /** The million nodes are siblings of the leaves that change, and each member has all 10,000 listeners to some. */
    private static void crowd(DataBroker data, int member, int members) {
        Map<String, Integer> ports =
                IntStream.range(0, PORTS).boxed().collect(Collectors.toMap(port -> "p" + port, port -> port));
        CompletableFuture<?> last = CompletableFuture.completedFuture(0);
        for (int number = member; number < SWITCHES; number += members) {
            last = data.newTransaction()
                    .put(STORE, DataPath.of("switches", "s" + number), ports)
                    .commit()
                    .toCompletableFuture();
        }
        last.join();
        Waiting.until(
                () -> data.localSnapshot().read(STORE, DataPath.of("switches")).orElse(null) instanceof Map<?, ?> all
                        && all.size() == SWITCHES);
        List<ListenerRegistration> unrelated = IntStream.range(0, UNRELATED_LISTENERS)
                .mapToObj(number -> data.registerDataChangeListener(
                        STORE,
                        PathPattern.parse("/switches/s" + number % SWITCHES + "/p" + number / SWITCHES),
                        event -> {},
                        DataChangeScope.SUBTREE,
                        Selectors.all()))
                .toList();
        unrelated.forEach(
                registration -> registration.spread().toCompletableFuture().join());
    }
}

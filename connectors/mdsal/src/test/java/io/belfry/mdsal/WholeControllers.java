package io.belfry.mdsal;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.MoreExecutors;
import io.belfry.api.Event;
import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.Registration;
import io.belfry.api.Selector;
import io.belfry.mdsal.internal.ControllerCluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.opendaylight.mdsal.common.api.LogicalDatastoreType;
import org.opendaylight.mdsal.dom.api.DOMDataBroker;
import org.opendaylight.mdsal.dom.api.DOMDataTreeWriteTransaction;
import org.opendaylight.mdsal.dom.api.DOMMountPointService;
import org.opendaylight.mdsal.dom.broker.DOMMountPointServiceImpl;
import org.opendaylight.mdsal.dom.broker.SerializedDOMDataBroker;
import org.opendaylight.mdsal.dom.spi.store.DOMStore;
import org.opendaylight.mdsal.dom.store.inmemory.InMemoryDOMDataStore;
import org.opendaylight.yangtools.yang.data.api.YangInstanceIdentifier;

/**
 * Three controllers that listen to one of MD-SAL's own datastores, as they would to its replicas. The one that has offered
 * itself longest has each duty. OpenDaylight's own elections run in {@code bin/odl demo}.
 */
abstract class WholeControllers extends Controllers {
    final Map<Controller, DOMMountPointService> mounts = new HashMap<>();
    final Map<Controller, BiConsumer<String, Boolean>> singletons = new ConcurrentHashMap<>();

    private final ExecutorService listeners = Executors.newCachedThreadPool();
    private final Map<String, List<ControllerCluster.Duty>> candidates = new HashMap<>();
    private final DOMDataBroker datastore = new SerializedDOMDataBroker(
            Map.of(
                    LogicalDatastoreType.CONFIGURATION,
                    store(LogicalDatastoreType.CONFIGURATION),
                    LogicalDatastoreType.OPERATIONAL,
                    store(LogicalDatastoreType.OPERATIONAL)),
            MoreExecutors.directExecutor());

    @AfterEach
    void stopListeners() {
        listeners.shutdown();
    }

    void startWhole(Map<String, ?> broker, Map<String, String> rules) {
        start(broker, 1024, service -> service, rules);
        for (Controller controller : all) {
            controller.install(Topology.MODELS);
            mounts.put(controller, new DOMMountPointServiceImpl());
            attach(controller);
            cluster.await("the bridge to be ready", controller.bridge::isReady);
        }
    }

    void attach(Controller controller) {
        controller.bridge.use(new ControllerServices(
                datastore.extension(DOMDataBroker.DataTreeChangeExtension.class),
                mounts.get(controller),
                new Election(controller)));
    }

    void merge(LogicalDatastoreType store, String topology, String node, String members) {
        commit(transaction -> transaction.merge(
                store, YangInstanceIdentifier.of(Topology.TOP), Topology.with(topology, node, members)));
    }

    void commit(Consumer<DOMDataTreeWriteTransaction> writes) {
        DOMDataTreeWriteTransaction transaction = datastore.newWriteOnlyTransaction();
        writes.accept(transaction);
        Futures.getUnchecked(transaction.commit());
    }

    ListenerRegistration subscribe(
            Controller on, String type, Selector policy, Consumer<Event<JsonNotification>> listener) {
        ListenerRegistration registration = on.node
                .broker()
                .subscribe(type)
                .group(policy.toString())
                .selector(policy)
                .toEvents(listener::accept);
        cluster.await(registration.spread());
        return registration;
    }

    private DOMStore store(LogicalDatastoreType type) {
        var store = new InMemoryDOMDataStore(type.name(), type, listeners, 100_000, false);
        store.onModelContextUpdated(Topology.MODELS);
        return store;
    }

    private final class Election implements ControllerCluster {
        private final Controller controller;

        Election(Controller controller) {
            this.controller = controller;
        }

        @Override
        public String selfAddress() {
            return controller.node.name();
        }

        @Override
        public Registration offer(String name, Duty duty) {
            synchronized (candidates) {
                List<Duty> line = candidates.computeIfAbsent(name, unused -> new ArrayList<>());
                line.add(duty);
                if (line.size() == 1) {
                    duty.start();
                }
                return () -> {
                    var unused = duty.stop().thenRun(() -> leave(line, duty));
                };
            }
        }

        @Override
        public Registration watchSingletons(BiConsumer<String, Boolean> runsHere) {
            singletons.put(controller, runsHere);
            return () -> {};
        }

        private void leave(List<Duty> line, Duty duty) {
            synchronized (candidates) {
                boolean wasFirst = line.getFirst().equals(duty);
                line.remove(duty);
                if (wasFirst && !line.isEmpty()) {
                    line.getFirst().start();
                }
            }
        }
    }
}

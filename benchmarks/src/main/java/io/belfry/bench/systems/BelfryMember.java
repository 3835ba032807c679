package io.belfry.bench.systems;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.Selectors;
import io.belfry.api.admin.MemberView;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.MemberSystem;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.Waiting;
import io.belfry.impl.NotificationBrokerImpl;
import java.nio.file.Path;
import java.util.List;

/** A broker on Akka with its trees and topics, and default settings. */
public final class BelfryMember implements MemberSystem {
    @Override
    public BenchPublisher start(int member, List<Integer> ports, Path folder, CountingListener listener) {
        NotificationBrokerImpl broker = Brokers.onAkka(member, ports);
        Brokers.storage(broker, folder);
        NotificationProviderService service = Brokers.service(broker);
        Waiting.until(() -> broker.view().members().stream().allMatch(MemberView::isReachable));
        if (member == 1) {
            Brokers.await(service.registerNotificationListener(NetworkEvent.class, listener::hear, Selectors.all())
                    .spread());
        }
        return service::publish;
    }
}

package io.belfry.monitor.osgi;

import io.belfry.api.admin.BrokerView;
import io.belfry.api.admin.HealthService;
import io.belfry.api.admin.ProblemSource;
import io.belfry.api.data.ShardAdmin;
import io.belfry.api.queue.TopicService;
import io.belfry.monitor.internal.Monitor;
import io.belfry.monitor.internal.Parts;
import io.belfry.monitor.jmx.MBeans;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;

/** Runs the monitor while the parts that it watches come and go, since a missing one is what it must report. */
@Component(
        service = {},
        immediate = true)
@Capability(
        namespace = "osgi.service",
        attribute = "objectClass:List<String>='io.belfry.api.admin.HealthService,io.belfry.monitor.internal.Monitor'")
public final class MonitorComponent {
    private static final String DATA_BUNDLE = "io.belfry.node";

    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    private volatile @Nullable BrokerView broker;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    private volatile @Nullable ShardAdmin shards;

    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    private volatile @Nullable TopicService topics;

    @Reference
    private volatile List<ProblemSource> others = List.of();

    private Runnable withdrawal = () -> {};

    @Activate
    void start(BundleContext context) {
        Monitor monitor = new Monitor(() -> parts(context));
        MBeans mbeans = new MBeans(ManagementFactory.getPlatformMBeanServer(), monitor);
        ServiceRegistration<?> service = context.registerService(
                new String[] {HealthService.class.getName(), Monitor.class.getName()}, monitor, null);
        withdrawal = () -> {
            service.unregister();
            mbeans.close();
        };
    }

    @Deactivate
    void stop() {
        withdrawal.run();
    }

    private Parts parts(BundleContext context) {
        ShardAdmin admin = shards;
        boolean hasData = admin != null
                || Stream.of(context.getBundles()).anyMatch(bundle -> DATA_BUNDLE.equals(bundle.getSymbolicName()));
        return new Parts(
                Optional.ofNullable(broker),
                admin == null ? List::of : admin::shards,
                Optional.ofNullable(topics),
                hasData,
                Stream.concat(others.stream(), MissingConnector.allIn(context)).toList());
    }
}

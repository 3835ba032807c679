package io.belfry.bench.systems;

import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.LocalSystem;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.RunFolder;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.felix.eventadmin.impl.Activator;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.launch.Framework;
import org.osgi.service.event.Event;
import org.osgi.service.event.EventAdmin;
import org.osgi.service.event.EventConstants;
import org.osgi.service.event.EventHandler;

/** Karaf's Event Admin in a bare Felix, through {@code postEvent}, with no timeout on handlers. */
public final class KarafEventAdmin implements LocalSystem {
    private static final String TOPIC = "bench/NetworkEvent";
    private static final String PROPERTY = "stats";

    @Override
    public BenchPublisher start(List<CountingListener> listeners) throws Exception {
        RunFolder storage = RunFolder.make();
        Framework felix = new FrameworkFactory()
                .newFramework(Map.of(
                        Constants.FRAMEWORK_STORAGE,
                        storage.folder().toString(),
                        "felix.service.urlhandlers",
                        "false",
                        "org.apache.felix.eventadmin.Timeout",
                        "0",
                        "org.apache.felix.eventadmin.AddTimestamp",
                        "false",
                        "org.apache.felix.eventadmin.AddSubject",
                        "false"));
        felix.start();
        Runtime.getRuntime().addShutdownHook(new Thread(storage::close));
        BundleContext context = felix.getBundleContext();
        new Activator().start(context);
        LocalCredit credit = new LocalCredit();
        for (CountingListener listener : listeners) {
            Consumer<NetworkEvent> hear = credit.around(listener);
            context.registerService(
                    EventHandler.class,
                    (EventHandler) event -> hear.accept((NetworkEvent) event.getProperty(PROPERTY)),
                    FrameworkUtil.asDictionary(Map.of(EventConstants.EVENT_TOPIC, TOPIC)));
        }
        EventAdmin admin = context.getService(context.getServiceReference(EventAdmin.class));
        return credit.before(event -> admin.postEvent(new Event(TOPIC, Map.of(PROPERTY, event))));
    }
}

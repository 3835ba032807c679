package io.belfry.queue.osgi;

import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.TopicService;
import io.belfry.impl.internal.Router;
import io.belfry.queue.Queues;
import io.belfry.queue.internal.PushedTopics;
import io.belfry.tree.internal.Annex;
import java.util.ArrayList;
import java.util.List;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;

/** Gives the data broker its annex, and publishes the queue's services for as long as that runs. */
@Component(service = Annex.Source.class, immediate = true)
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.api.queue.TopicService'")
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.api.queue.BucketService'")
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.queue.internal.PushedTopics'")
public final class QueueComponent implements Annex.Source {
    private final BundleContext context;

    @Activate
    public QueueComponent(BundleContext context) {
        this.context = context;
    }

    @Override
    public Annex open(Router router) {
        return new Published(context, new Queues(router), new ArrayList<>());
    }

    private record Published(BundleContext context, Queues queues, List<ServiceRegistration<?>> services)
            implements Annex {
        @Override
        public State state() {
            return queues.state();
        }

        @Override
        public void start(Host host) {
            queues.start(host);
            services.add(context.registerService(PushedTopics.class, queues.pushed(), null));
            services.add(context.registerService(BucketService.class, queues.buckets(), null));
            services.add(context.registerService(TopicService.class, queues.topics(), null));
        }

        @Override
        public void settle() {
            queues.settle();
        }

        @Override
        public void close() {
            services.forEach(ServiceRegistration::unregister);
            queues.close();
        }
    }
}

package io.belfry.http.osgi;

import io.belfry.api.admin.ProblemSource;
import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.TopicService;
import io.belfry.http.AwsRoutes;
import io.belfry.http.AwsServlet;
import io.belfry.http.access.AccessKeys;
import io.belfry.model.internal.SettingsRefusal;
import io.belfry.runtime.internal.MemoryAccounts;
import io.belfry.web.internal.HttpWhiteboard;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.servlet.Filter;
import javax.servlet.Servlet;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.AttributeType;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the servlet on the whiteboard while the topics come and go. It registers the services itself, because Declarative
 * Services would copy the secrets into their properties, which the console lists.
 */
@Component(
        service = {},
        immediate = true,
        configurationPid = AccessKeys.PID)
@Designate(ocd = HttpComponent.Definition.class)
public final class HttpComponent {
    private static final Logger LOG = LoggerFactory.getLogger(HttpComponent.class);

    @ObjectClassDefinition(
            name = "Belfry's access keys",
            description = "For each key, these with its id in place of ID")
    @interface Definition {
        @AttributeDefinition(required = false, type = AttributeType.PASSWORD, description = "At least 16 characters.")
        String key_ID_secret();

        @AttributeDefinition(required = false, description = "A file that holds the secret instead.")
        String key_ID_secret_file();

        @AttributeDefinition(
                required = false,
                description = "Any of consume, publish and administer, parted by commas.")
        String key_ID_rights();

        @AttributeDefinition(
                required = false,
                description = "The addresses or networks of the proxies that end TLS. Loopback by default.")
        String proxies();
    }

    private final SettingsRefusal refusal = new SettingsRefusal(AccessKeys.PID);
    private List<ServiceRegistration<?>> services = List.of();
    private AccessKeys keys = AccessKeys.NONE;
    private Optional<TopicService> topics = Optional.empty();
    private Optional<BucketService> buckets = Optional.empty();
    private Optional<MemoryAccounts> accounts = Optional.empty();
    private volatile Optional<AwsRoutes> routes = Optional.empty();

    /** The servlet has the lowest ranking, so that another application's default servlet keeps its place. */
    @Activate
    void start(BundleContext context, Map<String, Object> properties) {
        configure(properties);
        var servlet = new AwsServlet(() -> routes);
        var filter = new SignedRequests(servlet);
        services = List.of(
                context.registerService(ProblemSource.class, refusal, null),
                HttpWhiteboard.register(
                        context, Filter.class, filter, "belfry-aws-filter", List.of("/*"), Integer.MAX_VALUE),
                HttpWhiteboard.register(
                        context, Servlet.class, servlet, "belfry-aws-servlet", List.of("/"), Integer.MIN_VALUE + 1));
    }

    @Modified
    synchronized void configure(Map<String, Object> properties) {
        try {
            keys = AccessKeys.parse(properties);
            refusal.accept();
        } catch (IllegalArgumentException e) {
            LOG.error("{}", refusal.refuse(e));
        }
        reroute();
    }

    @Deactivate
    void stop() {
        services.forEach(ServiceRegistration::unregister);
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    synchronized void setTopics(TopicService service) {
        topics = Optional.of(service);
        reroute();
    }

    synchronized void unsetTopics(TopicService service) {
        topics = topics.filter(bound -> !bound.equals(service));
        reroute();
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    synchronized void setBuckets(BucketService service) {
        buckets = Optional.of(service);
        reroute();
    }

    synchronized void unsetBuckets(BucketService service) {
        buckets = buckets.filter(bound -> !bound.equals(service));
        reroute();
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    synchronized void setAccounts(MemoryAccounts service) {
        accounts = Optional.of(service);
        reroute();
    }

    synchronized void unsetAccounts(MemoryAccounts service) {
        accounts = accounts.filter(bound -> !bound.equals(service));
        reroute();
    }

    private void reroute() {
        routes = topics.isPresent() && buckets.isPresent() && accounts.isPresent()
                ? Optional.of(new AwsRoutes(topics.get(), buckets.get(), keys, accounts.get()))
                : Optional.empty();
    }
}

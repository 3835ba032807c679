package io.belfry.provider.amqp;

import io.belfry.spi.DistributedPubSubProxy;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.AttributeType;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/**
 * Publishes an {@link AmqpPubSubProxy} for the present settings. It registers the service itself, because Declarative
 * Services would copy the password into the service's properties, which the console lists.
 */
@Component(
        service = {},
        immediate = true,
        configurationPid = BrokerEndpoint.PID)
@Designate(ocd = AmqpComponent.Definition.class)
@Capability(namespace = "osgi.service", attribute = "objectClass:List<String>='io.belfry.spi.DistributedPubSubProxy'")
public final class AmqpComponent {
    private static final int RANKING = 200;

    /** Below every other provider, so that installing it cuts no member off. Alone, it is still used, and says what it lacks. */
    private static final int UNCONFIGURED_RANKING = Integer.MIN_VALUE;

    @ObjectClassDefinition(name = "Belfry on AMQP", description = "The AMQP broker that carries Belfry's frames")
    @interface Definition {
        @AttributeDefinition(description = "amqp://host:port/vhost or amqps://host:port/vhost, without credentials.")
        String uri();

        @AttributeDefinition(description = "The user at the AMQP broker.")
        String username();

        @AttributeDefinition(description = "That user's password.", type = AttributeType.PASSWORD)
        String password();
    }

    private final BundleContext context;
    private ServiceRegistration<?> service;

    @Activate
    public AmqpComponent(BundleContext context, Map<String, Object> settings) {
        this.context = context;
        this.service = register(context, settings);
    }

    /** The new service comes before the old one goes, so that no provider of a lower ranking starts in between. */
    @Modified
    synchronized void configure(Map<String, Object> settings) {
        ServiceRegistration<?> old = service;
        service = register(context, settings);
        old.unregister();
    }

    @Deactivate
    synchronized void stop() {
        service.unregister();
    }

    private static ServiceRegistration<?> register(BundleContext context, Map<String, Object> settings) {
        String uri = Objects.toString(settings.get("uri"), "");
        String username = Objects.toString(settings.get("username"), "");
        String password = Objects.toString(settings.get("password"), "");
        boolean configured = Stream.of(uri, username, password).noneMatch(String::isBlank);
        return context.registerService(
                DistributedPubSubProxy.class,
                new AmqpPubSubProxy(uri, username, password),
                FrameworkUtil.asDictionary(
                        Map.of(Constants.SERVICE_RANKING, configured ? RANKING : UNCONFIGURED_RANKING)));
    }
}

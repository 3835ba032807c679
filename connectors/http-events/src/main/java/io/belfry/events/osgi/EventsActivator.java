package io.belfry.events.osgi;

import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.namespace.PackageNamespace;
import org.osgi.framework.wiring.BundleWiring;

/** Starts the {@link EventSourceGuard}, which ends with the bundle. The bundle's start level is below the web server's, so that is there for as long as the server is. */
public final class EventsActivator implements BundleActivator {
    @Override
    public void start(BundleContext context) {
        boolean hasJetty =
                context
                        .getBundle()
                        .adapt(BundleWiring.class)
                        .getRequiredWires(PackageNamespace.PACKAGE_NAMESPACE)
                        .stream()
                        .anyMatch(wire -> "org.eclipse.jetty.server"
                                .equals(wire.getCapability().getAttributes().get(PackageNamespace.PACKAGE_NAMESPACE)));
        if (hasJetty) {
            EventSourceGuard.follow(context);
        }
    }

    @Override
    public void stop(BundleContext context) {}
}

package io.belfry.monitor.osgi;

import io.belfry.api.admin.Connector;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.BundleRevision;

/** Stands for a connector that an installed bundle declares, and has not registered. */
record MissingConnector(String bundle) implements Connector {
    private static final String SERVICE = Connector.class.getName();

    static Stream<Connector> allIn(BundleContext context) {
        return Stream.of(context.getBundles())
                .filter(bundle -> declaresOne(bundle) && !hasRegisteredOne(bundle))
                .map(bundle -> new MissingConnector(bundle.getSymbolicName()));
    }

    @Override
    public boolean isReady() {
        return false;
    }

    @Override
    public Map<String, Map<String, Long>> counters() {
        return Map.of();
    }

    @Override
    public List<String> problems() {
        return List.of("The connector " + bundle
                + " is installed, but does not run yet. bundle:diag and scr:list show what it lacks.");
    }

    private static boolean declaresOne(Bundle bundle) {
        return Stream.ofNullable(bundle.adapt(BundleRevision.class))
                .flatMap(revision -> revision.getDeclaredCapabilities("osgi.service").stream())
                .anyMatch(service -> String.valueOf(service.getAttributes().get(Constants.OBJECTCLASS))
                        .contains(SERVICE));
    }

    private static boolean hasRegisteredOne(Bundle bundle) {
        ServiceReference<?>[] services = bundle.getState() == Bundle.ACTIVE ? bundle.getRegisteredServices() : null;
        return services != null
                && Stream.of(services)
                        .anyMatch(service -> List.of((String[]) service.getProperty(Constants.OBJECTCLASS))
                                .contains(SERVICE));
    }
}

package io.belfry.model.osgi.internal;

import java.util.List;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.BundleRevision;

/** Tells a service that is yet to come from one that never will, by the capabilities that installed bundles declare. */
public final class DeclaredServices {
    private DeclaredServices() {}

    /** The names of the bundles that declare a service, and have not registered it. */
    public static List<String> missing(BundleContext context, Class<?> service) {
        return Stream.of(context.getBundles())
                .filter(bundle -> declares(bundle, service) && !hasRegistered(bundle, service))
                .map(Bundle::getSymbolicName)
                .toList();
    }

    public static boolean declares(Bundle bundle, Class<?> service) {
        return Stream.ofNullable(bundle.adapt(BundleRevision.class))
                .flatMap(revision -> revision.getDeclaredCapabilities("osgi.service").stream())
                .anyMatch(capability -> capability.getAttributes().get(Constants.OBJECTCLASS) instanceof List<?> names
                        && names.contains(service.getName()));
    }

    private static boolean hasRegistered(Bundle bundle, Class<?> service) {
        ServiceReference<?>[] services = bundle.getState() == Bundle.ACTIVE ? bundle.getRegisteredServices() : null;
        return services != null
                && Stream.of(services)
                        .anyMatch(each -> List.of((String[]) each.getProperty(Constants.OBJECTCLASS))
                                .contains(service.getName()));
    }
}

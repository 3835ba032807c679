package io.belfry.monitor.osgi;

import io.belfry.api.admin.Connector;
import io.belfry.model.osgi.internal.DeclaredServices;
import io.belfry.spi.LoginRealm;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;

/** Stands for a connector, or a realm of logins, that an installed bundle declares, and has not registered. */
record MissingConnector(String bundle) implements Connector {

    static Stream<Connector> allIn(BundleContext context) {
        return Stream.of(Connector.class, LoginRealm.class)
                .flatMap(service -> DeclaredServices.missing(context, service).stream())
                .map(MissingConnector::new);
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
        return List.of("The bundle " + bundle
                + " is installed, but does not run yet. bundle:diag and scr:list show what it lacks.");
    }
}

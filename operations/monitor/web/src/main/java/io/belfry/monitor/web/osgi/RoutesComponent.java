package io.belfry.monitor.web.osgi;

import io.belfry.monitor.internal.Monitor;
import io.belfry.monitor.web.MonitorServlet;
import io.belfry.web.internal.CommandRules;
import io.belfry.web.internal.HttpWhiteboard;
import javax.servlet.Servlet;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Keeps the routes on Karaf's HTTP whiteboard, with or without a broker. */
@Component(
        service = {},
        immediate = true)
public final class RoutesComponent {

    private final MonitorServlet servlet;
    private final ServiceRegistration<Servlet> registration;

    @Activate
    public RoutesComponent(
            BundleContext context, @Reference Monitor monitor, @Reference ConfigurationAdmin configurations) {
        servlet = new MonitorServlet(monitor, new CommandRules(configurations));
        registration = HttpWhiteboard.register(
                context, Servlet.class, servlet, "belfry-monitor", MonitorServlet.patterns(), 0);
    }

    /** The servlet closes first, so that its last answers still have their container. */
    @Deactivate
    void stop() {
        servlet.close();
        registration.unregister();
    }
}

package io.belfry.web.internal;

import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.http.context.ServletContextHelper;

/**
 * Puts servlets and filters on Karaf's HTTP whiteboard.
 *
 * <p>Pax Web 8 finds an element's context, and then lists the element, in two steps. If the server starts between them, the
 * element has no context and answers 404, until some context comes or goes and all elements are matched again. So each
 * registration is followed by an empty context that comes and goes.
 */
public final class HttpWhiteboard {
    private HttpWhiteboard() {}

    public static <T> ServiceRegistration<T> register(
            BundleContext context, Class<T> kind, T element, Map<String, Object> properties) {
        ServiceRegistration<T> registration =
                context.registerService(kind, element, FrameworkUtil.asDictionary(properties));
        String name = "belfry-rematch-" + context.getBundle().getBundleId();
        context.registerService(
                        ServletContextHelper.class,
                        new ServletContextHelper() {},
                        FrameworkUtil.asDictionary(Map.of(
                                "osgi.http.whiteboard.context.name",
                                name,
                                "osgi.http.whiteboard.context.path",
                                "/" + name)))
                .unregister();
        return registration;
    }
}

package io.belfry.web.internal;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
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
    private static final String WHITEBOARD = "osgi.http.whiteboard.";

    private HttpWhiteboard() {}

    /** Registers an asynchronous {@code Servlet} or {@code Filter}. Of two with the same pattern, the higher ranking comes first. */
    public static <T> ServiceRegistration<T> register(
            BundleContext context, Class<T> kind, T element, String name, List<String> patterns, int ranking) {
        String prefix = WHITEBOARD + kind.getSimpleName().toLowerCase(Locale.ROOT);
        Map<String, Object> properties = Map.ofEntries(
                Map.entry(prefix + ".name", name),
                Map.entry(prefix + ".pattern", patterns.toArray(String[]::new)),
                Map.entry(prefix + ".asyncSupported", true),
                Map.entry(Constants.SERVICE_RANKING, ranking));
        ServiceRegistration<T> registration =
                context.registerService(kind, element, FrameworkUtil.asDictionary(properties));
        String empty = "belfry-rematch-" + context.getBundle().getBundleId();
        var place = Map.of(WHITEBOARD + "context.name", empty, WHITEBOARD + "context.path", "/" + empty);
        context.registerService(
                        ServletContextHelper.class, new ServletContextHelper() {}, FrameworkUtil.asDictionary(place))
                .unregister();
        return registration;
    }
}

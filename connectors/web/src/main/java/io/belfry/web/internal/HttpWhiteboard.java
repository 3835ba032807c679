package io.belfry.web.internal;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.http.runtime.HttpServiceRuntime;
import org.osgi.service.http.runtime.dto.FilterDTO;
import org.osgi.service.http.runtime.dto.RuntimeDTO;
import org.osgi.service.http.runtime.dto.ServletDTO;

/**
 * Puts servlets and filters on Karaf's HTTP whiteboard.
 * <p>Pax Web 8 finds an element's context, and then lists the element, in two steps. If the server starts between them, the
 * element has no context and answers 404. So an element that a running server lacks is offered again. Adding a context would also
 * have it matched, but Pax Web can then register every element twice.
 */
public final class HttpWhiteboard {
    private static final String WHITEBOARD = "osgi.http.whiteboard.";
    private static final int OFFERS = 10;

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
        long id = (Long) registration.getReference().getProperty(Constants.SERVICE_ID);
        for (int left = OFFERS; left > 0 && serverLacks(context, id); left--) {
            registration.setProperties(FrameworkUtil.asDictionary(properties));
        }
        return registration;
    }

    /** False until the whiteboard has met a server, since it then matches all elements itself. */
    private static boolean serverLacks(BundleContext context, long id) {
        ServiceReference<HttpServiceRuntime> reference = context.getServiceReference(HttpServiceRuntime.class);
        HttpServiceRuntime server = reference == null ? null : context.getService(reference);
        if (server == null) {
            return false;
        }
        try {
            RuntimeDTO state = server.getRuntimeDTO();
            return state != null
                    && state.servletContextDTOs.length > 0
                    && elementsOf(state).noneMatch(element -> element == id);
        } finally {
            context.ungetService(reference);
        }
    }

    /** With those that another's pattern shadows. */
    private static Stream<Long> elementsOf(RuntimeDTO state) {
        Stream<ServletDTO> servlets = Stream.concat(
                Stream.of(state.failedServletDTOs),
                Stream.of(state.servletContextDTOs).flatMap(each -> Stream.of(each.servletDTOs)));
        Stream<FilterDTO> filters = Stream.concat(
                Stream.of(state.failedFilterDTOs),
                Stream.of(state.servletContextDTOs).flatMap(each -> Stream.of(each.filterDTOs)));
        return Stream.concat(servlets.map(each -> each.serviceId), filters.map(each -> each.serviceId));
    }
}

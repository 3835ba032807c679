package io.belfry.events.osgi;

import java.nio.ByteBuffer;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpOutput;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.util.tracker.ServiceTracker;

/**
 * Keeps a browser reading a stream through a restart. An {@code EventSource} connects again after a lost connection, but gives up
 * for good at any status but 200; and Jetty answers 404 while it runs without the routes. So such an answer becomes a lost connection.
 */
final class EventSourceGuard implements HttpConfiguration.Customizer {
    private static final String SERVER = "org.ops4j.pax.web.service.spi.ServerControllerFactory";

    /** Keeps one registered while Pax Web's Jetty bundle runs, which fails to start if it finds one before. */
    static void follow(BundleContext context) {
        EventSourceGuard guard = new EventSourceGuard();
        new ServiceTracker<Object, ServiceRegistration<?>>(context, SERVER, null) {
            @Override
            public ServiceRegistration<?> addingService(ServiceReference<Object> server) {
                return context.registerService(HttpConfiguration.Customizer.class, guard, null);
            }

            @Override
            public void removedService(ServiceReference<Object> server, ServiceRegistration<?> registration) {
                registration.unregister();
            }
        }.open();
    }

    @Override
    public void customize(Connector connector, HttpConfiguration configuration, Request request) {
        String path = String.valueOf(request.getRequestURI());
        if ("GET".equals(request.getMethod())
                && (path.equals("/belfry/events") || path.startsWith("/belfry/topics/"))
                && "text/event-stream".equals(request.getHeader("Accept"))) {
            HttpOutput output = request.getResponse().getHttpOutput();
            output.setInterceptor(new Cutter(request.getResponse(), output.getInterceptor()));
        }
    }

    private record Cutter(Response response, HttpOutput.Interceptor next) implements HttpOutput.Interceptor {
        @Override
        public void write(ByteBuffer content, boolean last, Callback callback) {
            if (isPassingFault()) {
                response.getHttpChannel().getEndPoint().close();
            }
            next.write(content, last, callback);
        }

        private boolean isPassingFault() {
            String type = String.valueOf(response.getContentType());
            return switch (response.getStatus()) {
                // Another application's page, if that has the path /*.
                case 200 -> !type.startsWith("text/event-stream");
                // The routes' own, for a topic that does not exist, is JSON and is meant to last.
                case 404 -> !type.equals("application/json");
                default -> response.getStatus() >= 500;
            };
        }

        @Override
        public HttpOutput.Interceptor getNextInterceptor() {
            return next;
        }

        @Override
        public boolean isOptimizedForDirectBuffers() {
            return next.isOptimizedForDirectBuffers();
        }
    }
}

package io.belfry.itests.container;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Map;
import javax.servlet.Servlet;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;

/** The container's HTTP service, as a client and another application meet it. */
record Web(BundleContext context, int port) {
    /** Of the right form, by the key "someone", and long expired. */
    private static final String SIGNATURE = "X-Amz-Date: 20200101T000000Z\r\nAuthorization: AWS4-HMAC-SHA256"
            + " Credential=someone/20200101/us-east-1/%s/aws4_request, SignedHeaders=host, Signature=%s\r\n";

    /** A class of its own, so that this one can load before the servlet API is installed. */
    private static final class Page extends HttpServlet {
        private final String text;

        Page(String text) {
            this.text = text;
        }

        @Override
        protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
            response.getWriter().print(text);
        }
    }

    ServiceRegistration<?> serve(String pattern, String text) throws Exception {
        var registration = context.registerService(
                Servlet.class.getName(),
                new Page(text),
                FrameworkUtil.asDictionary(Map.of("osgi.http.whiteboard.servlet.pattern", pattern)));
        awaitChanges();
        return registration;
    }

    /**
     * Waits behind the server's queued changes. Pax Web caches a path's filter chain with its servlet, so a request that overlaps
     * a change can leave that path with the old servlet until the next change.
     */
    void awaitChanges() throws Exception {
        ServiceReference<?> runtime =
                context.getAllServiceReferences("org.osgi.service.http.runtime.HttpServiceRuntime", null)[0];
        Object server = context.getService(runtime);
        server.getClass().getMethod("getRuntimeDTO").invoke(server);
        context.ungetService(runtime);
    }

    /** Returns the status and the body. */
    String call(String method, String target) throws IOException {
        return exchange(method, target, "", "");
    }

    String call(String method, String target, String headers, String body) throws IOException {
        return exchange(method, target, headers + "Content-Length: " + body.length() + "\r\n", body);
    }

    String callSigned(String method, String target) throws IOException {
        return exchange(method, target, SIGNATURE.formatted(target.equals("/") ? "sqs" : "s3", "0".repeat(64)), "");
    }

    private String exchange(String method, String target, String headers, String body) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            // Short enough to try again: Jetty restarts once when it is installed, and may leave a connection open.
            socket.setSoTimeout(3000);
            socket.getOutputStream()
                    .write((method + " " + target + " HTTP/1.0\r\n" + headers + "\r\n" + body).getBytes(UTF_8));
            String reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
            return reply.split(" ", 3)[1] + " " + reply.substring(reply.indexOf("\r\n\r\n") + 4);
        }
    }
}

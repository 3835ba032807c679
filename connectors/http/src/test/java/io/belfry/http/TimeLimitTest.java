package io.belfry.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.web.internal.AsyncExchange;
import io.belfry.web.internal.Upload;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The limit of a call is too long to wait for, so this has a servlet with a short one, which never answers. */
class TimeLimitTest {
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    @ParameterizedTest
    @CsvSource({"ha, 408", "half, 503"})
    void atItsLimitARequestEndsWithAStatusThatSaysWhoWasSlow(String sent, int status) throws Exception {
        var server = new Server();
        var connector = new ServerConnector(server, 1, 1);
        connector.setHost("127.0.0.1");
        server.addConnector(connector);
        var holder = new ServletHolder(new Silent());
        holder.setAsyncSupported(true);
        var context = new ServletContextHandler();
        context.addServlet(holder, "/");
        server.setHandler(context);
        server.start();
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), connector.getLocalPort())) {
            socket.setSoTimeout(60_000);
            String request = "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 4\r\n\r\n" + sent;
            socket.getOutputStream().write(request.getBytes(US_ASCII));

            assertThat(new String(socket.getInputStream().readAllBytes(), US_ASCII))
                    .startsWith("HTTP/1.1 " + status);
            ended.get(60, TimeUnit.SECONDS);
        } finally {
            server.stop();
        }
    }

    private final class Silent extends HttpServlet {
        @Override
        protected void service(HttpServletRequest request, HttpServletResponse response) {
            var exchange = new AsyncExchange(request, response, Duration.ofSeconds(1), 0);
            var unused = exchange.ended().thenAccept(ended::complete);
            new Upload(4, "", bytes -> true).start(request, exchange);
        }
    }
}

package io.belfry.events.osgi;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class EventSourceGuardTest {
    private static final String STREAM = "text/event-stream";

    private final Server jetty = new Server();
    private final ServerConnector connector = new ServerConnector(jetty, 1, 1);

    @AfterEach
    void stop() throws Exception {
        jetty.stop();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/belfry/events?type=t", "/belfry/topics/usage/stream"})
    void aServerWithoutTheRoutesHangsUpOnAnEventSourceAndAnswersOtherClients(String target) throws Exception {
        start();

        assertThat(send("GET " + target, STREAM)).isEmpty();
        assertThat(send("GET " + target, "*/*")).startsWith("HTTP/1.1 404");
    }

    @Test
    void aPostAndOtherApplicationsStreamsKeepTheirAnswers() throws Exception {
        start();

        assertThat(send("POST /belfry/events", STREAM)).startsWith("HTTP/1.1 404");
        assertThat(send("GET /other/events", STREAM)).startsWith("HTTP/1.1 404");
    }

    @ParameterizedTest
    @CsvSource({"503,application/json", "500,application/json", "404,text/html", "200,text/html"})
    void anAnswerThatWouldEndAnEventSourceOverAPassingFaultBecomesALostConnection(int status, String type)
            throws Exception {
        startAnswering(status, type);

        assertThat(send("GET /belfry/events?type=t", STREAM)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "200,text/event-stream;charset=utf-8",
        "204,application/json",
        "400,application/json",
        "401,application/json",
        "403,application/json",
        "404,application/json"
    })
    void aStreamAndARefusalThatIsMeantToLastArrive(int status, String type) throws Exception {
        startAnswering(status, type);

        assertThat(send("GET /belfry/events?type=t", STREAM)).startsWith("HTTP/1.1 " + status);
    }

    private void startAnswering(int status, String type) throws Exception {
        var context = new ServletContextHandler();
        context.addServlet(
                new ServletHolder(new HttpServlet() {
                    @Override
                    protected void doGet(HttpServletRequest request, HttpServletResponse response) {
                        response.setStatus(status);
                        response.setContentType(type);
                    }
                }),
                "/*");
        jetty.setHandler(context);
        start();
    }

    private void start() throws Exception {
        connector.setHost("127.0.0.1");
        connector
                .getConnectionFactory(HttpConnectionFactory.class)
                .getHttpConfiguration()
                .addCustomizer(new EventSourceGuard());
        jetty.addConnector(connector);
        jetty.start();
    }

    /** All that comes back before the connection ends. */
    private String send(String request, String accept) throws IOException {
        try (var socket = new Socket(connector.getHost(), connector.getLocalPort())) {
            socket.getOutputStream()
                    .write((request + " HTTP/1.0\r\nAccept: " + accept + "\r\n\r\n").getBytes(US_ASCII));
            return new String(socket.getInputStream().readAllBytes(), US_ASCII);
        }
    }
}

package io.belfry.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Event;
import io.belfry.api.JsonNotification;
import io.belfry.api.Selectors;
import io.belfry.api.SubscriptionBuilder;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.SubscriptionView;
import io.belfry.api.queue.TopicService;
import io.belfry.model.internal.Json;
import io.belfry.testkit.Services;
import io.belfry.testkit.TestCluster;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.AppConfigurationEntry.LoginModuleControlFlag;
import javax.security.auth.login.Configuration;
import org.apache.karaf.jaas.modules.properties.PropertiesLoginModule;
import org.awaitility.Awaitility;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two real brokers, with the routes on {@code node-1} in Jetty behind Karaf's own login module. Every answer that a test
 * gets is held to the OpenAPI file.
 */
@Timeout(120)
abstract class EventsFixture {
    static final String EVENTS = "/belfry/events";
    static final String ADMIN = basic("ops:s3:cret");
    static final String VIEWER = basic("guest:look");
    static final int JETTY_THREADS = 8;
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    record Answer(int status, Map<String, Object> json, java.net.http.HttpHeaders headers) {
        String error() {
            return (String) json.get("error");
        }
    }

    @TempDir
    Path folder;

    final Map<String, String> rules = new ConcurrentHashMap<>();
    final List<Connection> connections = new ArrayList<>();
    TestCluster cluster;
    volatile TopicService topics;
    EventsServlet servlet;
    ServerConnector connector;
    private Server jetty;

    /** A generous limit: it only ends a test that has failed. */
    @BeforeAll
    static void bePatient() {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
    }

    @BeforeEach
    void start() throws Exception {
        Path users = Files.writeString(folder.resolve("users.properties"), """
                ops = s3:cret,_g_:admingroup
                guest = look,viewer
                admin = named,viewer
                accent = s\\u00e9same,admin
                _g_\\:admingroup = group,admin,viewer
                """);
        Configuration.setConfiguration(new Configuration() {
            @Override
            public AppConfigurationEntry[] getAppConfigurationEntry(String realm) {
                var module = new AppConfigurationEntry(
                        PropertiesLoginModule.class.getName(),
                        LoginModuleControlFlag.OPTIONAL,
                        Map.of("users", users.toString()));
                return realm.equals("karaf") ? new AppConfigurationEntry[] {module} : null;
            }
        });
        cluster = TestCluster.of(2, Map.of("event.max.bytes", 65_536));
        servlet = new EventsServlet(
                cluster.node(1).broker(),
                cluster.node(1).view(),
                Services.memoryOf(cluster.node(1)),
                () -> Optional.ofNullable(topics),
                command -> Optional.ofNullable(rules.get(command)),
                EventsSettings.parse(Map.of()));
        jetty = new Server(new QueuedThreadPool(JETTY_THREADS, JETTY_THREADS));
        connector = new ServerConnector(jetty, 1, 1);
        connector.setHost("127.0.0.1");
        connector.setAcceptedSendBufferSize(Connection.BUFFER_BYTES);
        jetty.addConnector(connector);
        var holder = new ServletHolder(servlet);
        holder.setAsyncSupported(true);
        var context = new ServletContextHandler();
        EventsServlet.paths().forEach(path -> context.addServlet(holder, path));
        jetty.setHandler(context);
        jetty.start();
    }

    @AfterEach
    void stop() throws Exception {
        for (Connection connection : connections) {
            connection.close();
        }
        servlet.close();
        jetty.stop();
        cluster.close();
        Configuration.setConfiguration(null);
    }

    static String basic(String credentials) {
        return "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    }

    void set(Map<String, ?> settings) {
        servlet.apply(EventsSettings.parse(settings));
    }

    /** An admin's request, with a body that is declared as JSON. */
    HttpRequest.Builder request(String method, String target, BodyPublisher body) {
        return bare(method, target, body).header("Authorization", ADMIN).header("Content-Type", "application/json");
    }

    HttpRequest.Builder request(String method, String target) {
        return request(
                method, target, method.equals("POST") ? BodyPublishers.ofString(numbered(1)) : BodyPublishers.noBody());
    }

    HttpRequest.Builder bare(String method, String target, BodyPublisher body) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + connector.getLocalPort() + target))
                .method(method, body);
    }

    Answer post(String query, String body) {
        return send(request("POST", EVENTS + query, BodyPublishers.ofString(body)));
    }

    Answer send(HttpRequest.Builder request) {
        return sendAsync(request).join();
    }

    CompletableFuture<Answer> sendAsync(HttpRequest.Builder builder) {
        HttpRequest request = builder.build();
        return CLIENT.sendAsync(request, BodyHandlers.ofString()).thenApply(response -> {
            var answer =
                    new Answer(response.statusCode(), OpenApi.object(Json.parse(response.body())), response.headers());
            if (answer.status() != 405) {
                OpenApi.check(
                        request.method(),
                        request.uri().getPath().replaceFirst("/topics/[^/]+/stream", "/topics/{name}/stream"),
                        answer);
            }
            return answer;
        });
    }

    /** Sends an admin's request line and headers, and leaves the rest to the test. */
    Connection connect(String method, String target, String... headers) throws IOException {
        var connection = new Connection(connector.getLocalPort());
        connections.add(connection);
        connection.write(method + " " + target + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: " + ADMIN
                + "\r\nContent-Type: application/json\r\n"
                + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining()) + "\r\n");
        return connection;
    }

    /** Starts a POST, and returns once the server has taken it on and waits for its body. */
    Connection beginPost(int length) throws IOException {
        Connection upload = connect("POST", EVENTS, "Content-Length: " + length, "Expect: 100-continue");
        assertThat(upload.status()).isEqualTo(100);
        return upload;
    }

    /** Opens a stream, and returns once it says that the cluster knows it. */
    Connection stream(String query) throws IOException {
        Connection stream = connect("GET", EVENTS + query);
        assertThat(stream.status()).isEqualTo(200);
        assertThat(stream.next().name()).isEqualTo("subscribed");
        return stream;
    }

    /** What an application on {@code node-2} hears, of every type. */
    List<Event<JsonNotification>> listen() {
        List<Event<JsonNotification>> heard = Collections.synchronizedList(new ArrayList<>());
        cluster.await(application("*").toEvents(heard::add).spread());
        return heard;
    }

    SubscriptionBuilder<JsonNotification> application(String type) {
        return cluster.node(2).broker().subscribe(type).group("application").selector(Selectors.all());
    }

    List<SubscriptionView> subscriptions() {
        return cluster.await(cluster.node(2).view().subscriptions());
    }

    long count(Counter counter) {
        return cluster.node(1).view().counters().get(counter);
    }

    /** Lines with events of the type {@code t}, whose {@code n} counts from 0. */
    static String numbered(int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> "{\"event_type\":\"t\",\"payload\":{\"n\":" + n + "}}\n")
                .collect(Collectors.joining());
    }

    static List<Object> numbers(int count) {
        return IntStream.range(0, count).<Object>mapToObj(n -> n).toList();
    }
}

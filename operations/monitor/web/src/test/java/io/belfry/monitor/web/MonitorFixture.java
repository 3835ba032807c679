package io.belfry.monitor.web;

import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.NotificationListener;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Registration;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Connector;
import io.belfry.api.admin.ProblemSource;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicView;
import io.belfry.monitor.internal.Monitor;
import io.belfry.monitor.internal.Parts;
import io.belfry.testkit.storage.StorageCluster;
import io.belfry.topic.internal.PushedTopics;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.AppConfigurationEntry.LoginModuleControlFlag;
import javax.security.auth.login.Configuration;
import org.apache.karaf.jaas.modules.properties.PropertiesLoginModule;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two real members with their topics, and the routes of {@code node-1} in Jetty behind Karaf's own login module. */
@Timeout(120)
abstract class MonitorFixture {
    static final String ADMIN = "ops:secret";
    static final String VIEWER = "guest:look";
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    record Bridge(boolean isReady, Map<String, Map<String, Long>> counters, List<String> problems)
            implements Connector {}

    static StorageCluster cluster;
    static NotificationProviderService broker;

    /** Viewers may run all but explain, unless a test says otherwise. */
    final Map<String, String> rules = new ConcurrentHashMap<>(Map.of("explain", "admin"));

    final List<Registration> registrations = new ArrayList<>();
    final List<ProblemSource> parts = new CopyOnWriteArrayList<>();
    volatile boolean brokerRuns = true;
    private MonitorServlet servlet;
    private Server jetty;

    @BeforeAll
    static void startCluster(@TempDir Path folder) throws Exception {
        Path users = Files.writeString(
                folder.resolve("users.properties"),
                "ops = secret,admin,viewer\nguest = look,viewer\nprometheus = scrape,belfry-metrics\nkaraf = karaf,admin,viewer\n");
        Configuration.setConfiguration(new Configuration() {
            @Override
            public AppConfigurationEntry[] getAppConfigurationEntry(String realm) {
                String module = PropertiesLoginModule.class.getName();
                return new AppConfigurationEntry[] {
                    new AppConfigurationEntry(
                            module, LoginModuleControlFlag.REQUIRED, Map.of("users", users.toString()))
                };
            }
        });
        cluster = StorageCluster.up(folder, 2);
        broker = cluster.broker(1);
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
        Configuration.setConfiguration(null);
    }

    @BeforeEach
    void serve() throws Exception {
        var monitor = new Monitor(() -> new Parts(
                Optional.of(cluster.host(1).broker().view()).filter(view -> brokerRuns),
                () -> List.of(cluster.shard(1)),
                Optional.of(cluster.topics(1)),
                true,
                List.copyOf(parts)));
        servlet = new MonitorServlet(monitor, command -> Optional.of(rules.getOrDefault(command, "viewer")));
        jetty = new Server();
        var connector = new ServerConnector(jetty, 1, 1);
        connector.setHost("127.0.0.1");
        jetty.addConnector(connector);
        var holder = new ServletHolder(servlet);
        holder.setAsyncSupported(true);
        var context = new ServletContextHandler();
        MonitorServlet.patterns().forEach(pattern -> context.addServlet(holder, pattern));
        jetty.setHandler(context);
        jetty.start();
    }

    @AfterEach
    void clear() throws Exception {
        servlet.close();
        jetty.stop();
        for (TopicView topic : join(cluster.topics(1).topics())) {
            join(cluster.topics(1).delete(topic.name()));
        }
        registrations.forEach(Registration::close);
    }

    /** Subscribes a group on {@code node-1} to the type {@code t}. */
    ListenerRegistration listen(String group, NotificationListener<JsonNotification> listener) {
        var registration =
                broker.subscribe("t").group(group).selector(Selectors.all()).to(listener);
        registrations.add(registration);
        return registration;
    }

    static void publish() {
        broker.publish(JsonNotification.of("t", Map.of()));
    }

    /** Has the topic {@code hook} pushed, by a pusher that says it fails. */
    void failToPush() {
        var drain = new PushedTopics.Drain() {
            @Override
            public void check(Map<String, String> attributes, List<Message> messages) {}

            @Override
            public void check(Map<String, String> attributes) {}

            @Override
            public void wake() {}
        };
        var leader = cluster.pushed(cluster.leader());
        registrations.add(cluster.pushed(1).attach(drain));
        join(cluster.topics(1).create("hook", Map.of("push-endpoint", "http://127.0.0.1:1/?token=hidden")));
        StorageCluster.eventually().until(() -> !leader.assigned().isEmpty());
        join(leader.report(leader.assigned().get(0), PushedTopics.State.RETRYING, "Connection refused"));
    }

    HttpResponse<String> get(String target) {
        return send("GET", target, VIEWER, "");
    }

    /** Takes a login as {@code user:password}, or null, and pairs of a header and its value. */
    HttpResponse<String> send(String method, String target, String login, String body, String... headers) {
        var request = HttpRequest.newBuilder(jetty.getURI().resolve(URI.create(target)))
                .method(method, body.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(body));
        if (login != null) {
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        }
        if (headers.length > 0) {
            request.headers(headers);
        }
        return CLIENT.sendAsync(request.build(), BodyHandlers.ofString()).join();
    }
}

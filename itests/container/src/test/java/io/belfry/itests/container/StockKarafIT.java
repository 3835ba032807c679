package io.belfry.itests.container;

import static io.belfry.itests.container.AccessWalk.CANARY;
import static io.belfry.itests.container.AccessWalk.TOPIC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.EventListener;
import io.belfry.api.EventType;
import io.belfry.api.Guarantee;
import io.belfry.api.JsonNotification;
import io.belfry.api.MessageProperties;
import io.belfry.api.ModelListener;
import io.belfry.api.Notification;
import io.belfry.api.NotificationListener;
import io.belfry.api.NotificationProviderService;
import io.belfry.api.Whiteboard;
import io.belfry.api.data.DataBroker;
import io.belfry.api.data.DataChangeListener;
import io.belfry.api.data.DataChangeScope;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.DataWhiteboard;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.api.data.PathPattern;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import javax.inject.Inject;
import javax.management.ObjectName;
import org.junit.After;
import org.junit.Before;
import org.junit.FixMethodOrder;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.MethodSorters;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.ProbeBuilder;
import org.ops4j.pax.exam.TestProbeBuilder;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.wiring.BundleWiring;

/** Belfry in a stock Karaf, as an application and an operator meet it. One class, so that it takes one boot. */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
@FixMethodOrder(MethodSorters.NAME_ASCENDING) // The last tests install features that the others must not meet.
public class StockKarafIT {
    private static final Path LOG = Path.of(System.getProperty("karaf.data", ""), "log", "karaf.log");

    @EventType("link.down")
    public record LinkDown(String switchId, int port) implements Notification {}

    public static final class Repair implements NotificationListener<LinkDown> {
        final List<Object> heard = new CopyOnWriteArrayList<>();

        @Override
        public void onNotification(LinkDown notification) {
            heard.add(notification);
        }
    }

    public static final class Topology implements ModelListener {
        final List<Object> heard = new CopyOnWriteArrayList<>();

        public void onLinkDown(LinkDown notification) {
            heard.add(notification);
        }
    }

    @Inject
    BundleContext context;

    @Inject
    NotificationProviderService broker;

    @Inject
    DataBroker data;

    private final List<ServiceRegistration<?>> services = new ArrayList<>();
    private ConsoleSession admin;

    @Configuration
    public Option[] stockKaraf() throws Exception {
        return StockKaraf.options();
    }

    @ProbeBuilder
    public TestProbeBuilder installBelfryFirst(TestProbeBuilder probe) {
        return probe.setHeader(Constants.BUNDLE_ACTIVATOR, Installation.class.getName());
    }

    @Before
    public void logIn() throws Exception {
        admin = new ConsoleSession(context, "admin", "manager", "viewer");
        awaitMembers("node-1");
    }

    @After
    public void returnToALoneMember() throws Exception {
        unregisterListeners();
        configure("member.name", "node-1", "members", "", "queue.capacity", "16384");
        awaitMembers("\"name\":\"node-1\"", "\"address\":null", "\"provider\":null", "\"problems\":[]");
    }

    @Test
    public void theInjectedServiceCarriesARecordToItsListener() throws Exception {
        Repair repair = new Repair();
        try (var registration = broker.registerNotificationListener(LinkDown.class, repair)) {
            assertThat(publishConfirmed(new LinkDown("openflow:7", 3))).isEqualTo(1);
        }

        assertThat(repair.heard).containsExactly(new LinkDown("openflow:7", 3));
    }

    @Test
    public void theInjectedDataBrokerCommitsWhatListenersAndTheConsoleThenSee() throws Exception {
        var store = LogicalDatastoreType.OPERATIONAL;
        List<Object> direct = new CopyOnWriteArrayList<>();
        List<Object> whiteboard = new CopyOnWriteArrayList<>();
        DataChangeListener service = event -> whiteboard.addAll(event.created().values());
        register(
                DataChangeListener.class,
                service,
                Map.of(DataWhiteboard.STORE, "operational", DataWhiteboard.PATH, "/topology/*/ports"));
        try (var registration = data.registerDataChangeListener(
                store,
                PathPattern.parse("/topology/*"),
                event -> direct.addAll(event.created().keySet()),
                DataChangeScope.BASE)) {
            registration.spread().toCompletableFuture().get(60, SECONDS);

            data.newTransaction()
                    .put(store, DataPath.of("topology", "core-1"), Map.of("ports", 48))
                    .commit()
                    .toCompletableFuture()
                    .get(60, SECONDS);

            Eventually.holds(() -> assertThat(direct).containsExactly(DataPath.parse("/topology/core-1")));
            Eventually.holds(() -> assertThat(whiteboard).containsExactly(48));
            assertThat(admin.run("belfry:data-get operational /topology")).isEqualTo("{\"core-1\":{\"ports\":48}}");
            assertThat(admin.run("belfry:subscriptions")).contains("operational base /topology/*");
        }
        assertThat(Path.of(System.getProperty("karaf.base"), "belfry-data/default/replica.properties"))
                .exists();
    }

    @Test
    public void jsonFromTheConsoleReachesARecordListener() throws Exception {
        Repair repair = new Repair();
        try (var registration = broker.registerNotificationListener(LinkDown.class, repair)) {
            assertThat(admin.run(
                            "belfry:publish --guarantee at-least-once link.down '{\"switchId\":\"s\",\"port\":3}'"))
                    .isEqualTo("Published 1 event.");
        }

        assertThat(repair.heard).containsExactly(new LinkDown("s", 3));
    }

    @Test
    public void aConsoleSubscriptionIsListedExplainedCountedAndEnded() throws Exception {
        Path out = Files.createTempFile(Path.of(System.getProperty("karaf.data")), "heard", ".jsonl");
        String id = admin.run("belfry:subscribe --out '" + out + "' --group audit --policy ALL "
                + "--filter '{\"payload\":{\"switchId\":\"core\"}}' 'link.*'");

        publishConfirmed(new LinkDown("edge-1", 1));
        publishConfirmed(new LinkDown("core-1", 2));

        assertThat(Files.readAllLines(out))
                .singleElement()
                .asString()
                .endsWith("\"payload\":{\"switchId\":\"core-1\",\"port\":2}}");
        Eventually.holds(() -> assertThat(admin.run("belfry:subscriptions --no-format"))
                .isEqualTo("audit\tlink.*\tall\tnode-1\t0\t1\t0\tok\t" + id));
        assertThat(admin.run("belfry:explain link.down '{\"switchId\":\"edge-1\"}'"))
                .contains("audit", "no: filter", "edge-1");
        assertThat(admin.run("belfry:stats --json")).containsPattern("\"filtered\":[1-9]");
        admin.run("belfry:unsubscribe " + id);
        assertThat(admin.run("belfry:subscriptions --json")).isEqualTo("[]");
    }

    @Test
    public void tailPrintsWhatAnApplicationPublishes() throws Exception {
        var tail = new FutureTask<>(() -> admin.run("belfry:tail --count 1"));
        new Thread(tail).start();
        Eventually.holds(() -> assertThat(admin.run("belfry:subscriptions")).contains("tail-"));

        broker.publish(new LinkDown("openflow:7", 3));

        assertThat(tail.get(60, SECONDS)).contains("\"event_type\":\"link.down\"", "openflow:7");
        assertThat(admin.run("belfry:subscriptions --json")).isEqualTo("[]");
    }

    @Test
    public void healthFollowsTheShardAsItGoesAndComes() throws Exception {
        Eventually.holds(() -> assertThat(admin.run("belfry:health")).isEqualTo("Healthy."));
        assertThat(admin.run("belfry:versions --no-format")).matches("node-1\t\\d+\\.\\d+\\.\\d+\\S*");

        admin.run("bundle:stop io.belfry.node");
        try {
            assertThatThrownBy(() -> admin.run("belfry:health")).hasMessageContaining("its replica is not running");
        } finally {
            admin.run("bundle:start io.belfry.node");
        }

        Eventually.holds(() -> assertThat(admin.run("belfry:health")).isEqualTo("Healthy."));
    }

    @Test
    public void aViewerCanLookButNotPublish() throws Exception {
        ConsoleSession viewer = new ConsoleSession(context, "viewer");
        Repair repair = new Repair();
        try (var registration = broker.registerNotificationListener(LinkDown.class, repair)) {
            assertThat(viewer.run("belfry:members")).contains("node-1");
            assertThatThrownBy(() -> viewer.run("belfry:publish link.down '{\"switchId\":\"viewer\",\"port\":1}'"))
                    .hasMessageMatching("Command not found: belfry:publish|Insufficient credentials.*");
            admin.run("belfry:publish link.down '{\"switchId\":\"admin\",\"port\":1}'");

            Eventually.holds(() -> assertThat(repair.heard).containsExactly(new LinkDown("admin", 1)));
        }
    }

    @Test
    public void anAclFileFromBeforeTheTopicsGetsTheirRulesAndKeepsTheOperatorsOwn() throws Exception {
        String acl = "org.apache.karaf.command.acl.belfry";
        Path file = Path.of(System.getProperty("karaf.etc"), acl + ".cfg");
        ConsoleSession viewer = new ConsoleSession(context, "viewer");
        String older = Files.readString(file).replaceAll("(?m)^(topic|bucket).*\\R", "") + "\nbucket* = manager\n";
        Files.move(Files.writeString(file.resolveSibling("draft"), older), file, StandardCopyOption.ATOMIC_MOVE);
        viewer.awaitCommands("belfry", "topic-purge");

        admin.run("bundle:restart io.belfry.shell");

        admin.awaitCommands("belfry", "topic-purge", "buckets");
        Eventually.holds(() -> assertThatThrownBy(() -> viewer.run("belfry:topic-purge --help"))
                .hasMessageMatching("Command not found: belfry:topic-purge|Insufficient credentials.*"));
        viewer.awaitCommands("belfry", "topics");
        Eventually.holds(() -> assertThat(Files.readAllLines(file))
                .contains(
                        "publish = admin",
                        "topics = viewer",
                        "topic-create = admin",
                        "topic-peek = admin",
                        "bucket* = manager")
                .noneMatch(rule -> rule.startsWith("bucket-")));
    }

    @Test
    public void httpInstallsOnLoopbackWithoutAKeyOrARefreshAndBesideAnotherApplication() throws Exception {
        Set<InetSocketAddress> before = ContainerPorts.listening();
        List<BundleWiring> wirings = Stream.of(context.getBundles())
                .filter(StockKarafIT::isBelfry)
                .map(bundle -> bundle.adapt(BundleWiring.class))
                .toList();
        Web web = web();

        installHttp("belfry-push-http belfry-push-amqp belfry-push-kafka");

        Eventually.holds(() -> {
            assertThat(web.callSigned("POST", "/")).startsWith("403").contains("has no access key");
            assertThat(ContainerPorts.listening())
                    .filteredOn(address -> !before.contains(address))
                    .containsExactly(new InetSocketAddress(InetAddress.getLoopbackAddress(), web.port()));
        });
        assertThat(wirings).isNotEmpty().allMatch(BundleWiring::isCurrent);
        for (String pattern : List.of("/", "/*")) {
            ServiceRegistration<?> application = web.serve(pattern, "another application");
            Eventually.holds(() -> {
                assertThat(web.call("GET", "/")).isEqualTo("200 another application");
                assertThat(web.call("POST", "/")).isEqualTo("200 another application");
                assertThat(web.callSigned("POST", "/")).contains("has no access key");
                assertThat(web.callSigned("GET", "/ports?notification")).contains("has no access key");
            });
            application.unregister();
            web.awaitChanges();
            Eventually.holds(() -> assertThat(web.call("POST", "/")).contains("MissingAuthenticationToken"));
        }
        admin.run("config:edit io.belfry.http; config:property-set key.someone.secret 0123456789abcdef;"
                + " config:property-set key.someone.rights consume; config:update");
        Eventually.holds(() -> assertThat(web.callSigned("POST", "/")).contains("RequestExpired"));
        assertThat(admin.run("service:list")).contains("belfry-aws-servlet").doesNotContain("0123456789abcdef");
    }

    @Test
    public void eachKindOfWhiteboardListenerHearsUntilItIsUnregistered() throws Exception {
        Repair repair = new Repair();
        Topology topology = new Topology();
        List<String> publishers = new CopyOnWriteArrayList<>();
        EventListener<JsonNotification> audit = event -> publishers.add(event.publisherId());
        register(NotificationListener.class, repair, Map.of());
        register(ModelListener.class, topology, Map.of(Whiteboard.POLICY, "round-robin"));
        register(EventListener.class, audit, Map.of(Whiteboard.TYPE, "link.*"));

        assertThat(publishConfirmed(new LinkDown("s", 1))).isEqualTo(3);

        assertThat(repair.heard).containsExactly(new LinkDown("s", 1));
        assertThat(topology.heard).containsExactly(new LinkDown("s", 1));
        assertThat(publishers).containsExactly("node-1");

        unregisterListeners();
        assertThat(publishConfirmed(new LinkDown("s", 2))).isZero();
    }

    @Test
    public void aWhiteboardListenerHearsOnlyWhatItsFilterPasses() throws Exception {
        Repair repair = new Repair();
        register(NotificationListener.class, repair, Map.of(Whiteboard.FILTER, "{\"payload\":{\"/port\":\"2$\"}}"));

        publishConfirmed(new LinkDown("s", 1));
        publishConfirmed(new LinkDown("s", 2));

        assertThat(repair.heard).containsExactly(new LinkDown("s", 2));
    }

    @Test
    public void aWrongWhiteboardPropertyIsLoggedAndSubscribesNothingUntilItIsCorrected() throws Exception {
        var service = register(NotificationListener.class, new Repair(), Map.of(Whiteboard.POLICY, "everyone"));

        assertThat(publishConfirmed(new LinkDown("s", 1))).isZero();
        Eventually.holds(() -> assertThat(Files.readString(LOG)).contains("\"everyone\" is not a policy"));

        service.setProperties(FrameworkUtil.asDictionary(Map.of(Whiteboard.POLICY, "all")));
        assertThat(publishConfirmed(new LinkDown("s", 2))).isEqualTo(1);
    }

    @Test
    public void aBundleThatStopsLosesItsRegistrations() throws Exception {
        Bundle application = startEmptyBundle("com.example.forgetful");
        try {
            BundleContext its = application.getBundleContext();
            its.getService(its.getServiceReference(NotificationProviderService.class))
                    .registerNotificationListener(LinkDown.class, new Repair());
            assertThat(admin.run("belfry:subscriptions")).contains("com.example.forgetful");

            application.stop();

            assertThat(publishConfirmed(new LinkDown("s", 1))).isZero();
            assertThat(admin.run("belfry:subscriptions --json")).isEqualTo("[]");
        } finally {
            application.uninstall();
        }
    }

    @Test
    public void aWrongSettingIsRefusedWholeAndTheBrokerGoesOn() throws Exception {
        try (var registration = broker.registerNotificationListener(LinkDown.class, new Repair())) {
            configure("member.name", "renamed", "queue.capacity", "lots");

            awaitMembers("\"name\":\"node-1\"", "queue.capacity is \\\"lots\\\"");
            assertThat(publishConfirmed(new LinkDown("s", 1))).isEqualTo(1);
        }
    }

    @Test
    public void aNewNameAndMemberListApplyWithoutARestart() throws Exception {
        Repair repair = new Repair();
        register(NotificationListener.class, repair, Map.of());
        int port = ContainerPorts.free();

        configure("member.name", "east", "members", "east=127.0.0.1:" + port);

        awaitMembers("\"name\":\"east\"", "127.0.0.1:" + port, "\"provider\":\"akka\"", "\"problems\":[]");
        admin.run("belfry:publish --guarantee at-least-once link.down '{\"switchId\":\"s\",\"port\":1}'");
        assertThat(repair.heard).containsExactly(new LinkDown("s", 1));
        assertThat(ContainerPorts.listening())
                .allMatch(address -> address.getAddress().isLoopbackAddress())
                .anyMatch(address -> address.getPort() == port);
    }

    /** The wildcard, on a port that the test holds: even without the guard, nothing could open or leave the machine. */
    @Test
    public void anAddressBeyondLoopbackIsRefusedWithoutTheInsecureSetting() throws Exception {
        try (ServerSocket held = ContainerPorts.take()) {
            Set<InetSocketAddress> before = ContainerPorts.listening();

            configure("members", "node-1=0.0.0.0:" + held.getLocalPort());

            awaitMembers("\"provider\":null", "not a loopback address", "insecure.network");
            assertThat(ContainerPorts.listening()).isSubsetOf(before);
            held.setSoTimeout(1);
            assertThatThrownBy(held::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    public void aTakenPortIsReportedWhileTheBrokerGoesOnAndIsUsedOnceItIsFree() throws Exception {
        register(NotificationListener.class, new Repair(), Map.of());
        try (ServerSocket taken = ContainerPorts.take()) {
            configure("members", "node-1=127.0.0.1:" + taken.getLocalPort());

            awaitMembers("\"provider\":null", "cannot listen on", "Free that port");
            assertThat(publishConfirmed(new LinkDown("s", 1))).isEqualTo(1);
        }

        awaitMembers("\"provider\":\"akka\"", "\"problems\":[]");
    }

    @Test
    public void withAllInstalledEachCommandMBeanAndRouteHasARuleAndAViewerOnlyLooks() throws Exception {
        String login = installAllAndFillWithCanaries();

        var walk = new AccessWalk(context, StockKarafIT::isBelfry)
                .commands()
                .mbeans()
                .routes(web(), login);

        assertThat(walk.faults).isEmpty();
        assertThat(walk.walked)
                .contains("belfry:publish", "sdn:fail", "POST /belfry/events", "action Publish", "action PurgeQueue")
                .contains("belfry:health", "GET /belfry/metrics", "io.belfry:type=Cluster getTopics");
        assertThat(admin.run("belfry:topics --json")).contains(CANARY);
        assertThat(Files.readString(LOG)).doesNotContain(CANARY);
        assertThat(new ConsoleSession(context, "viewer").run("service:list"))
                .contains("belfry-events")
                .doesNotContain(CANARY);
    }

    @Test
    public void withTheHttpServerMeetingItsWhiteboardMeanwhileEachRouteIsRegisteredOnce() throws Exception {
        String login = installAllAndFillWithCanaries();

        PausedWhiteboard.restartWith(context, "io.belfry.http.events");
        web().awaitChanges();

        for (String route : List.of("/belfry/openapi.json", "/belfry/metrics")) {
            Eventually.holds(
                    () -> assertThat(web().call("GET", route, login, "")).startsWith("200"));
        }
        assertThat(Files.readString(LOG)).doesNotContain("Skipped registration", "Multiple servlets map to path");
    }

    public interface PlantedMBean {
        String getLast();

        void purge();
    }

    public static final class Planted implements PlantedMBean {
        @Override
        public String getLast() {
            return CANARY;
        }

        @Override
        public void purge() {}
    }

    @Test
    public void withFaultsPlantedTheWalkFindsEach() throws Exception {
        String login = installAllAndFillWithCanaries();
        var mbean = new ObjectName("planted:type=Queue");
        ManagementFactory.getPlatformMBeanServer().registerMBean(new Planted(), mbean);
        register(
                Planted.class,
                new Planted(),
                Map.of("osgi.command.scope", "planted", "osgi.command.function", "purge"));
        services.add(web().serve("/planted", CANARY));
        Eventually.holds(() -> assertThat(web().call("GET", "/planted")).startsWith("200"));
        List<String> opened = List.of("publish", "data-get", "data-export");

        try {
            grant(opened, "viewer");

            var walk = new AccessWalk(context, bundle -> isBelfry(bundle) || bundle.equals(context.getBundle()))
                    .commands()
                    .mbeans()
                    .routes(web(), login);

            assertThat(walk.faults)
                    .contains(
                            "planted:purge has no rule",
                            "planted:type=Queue purge has no rule",
                            "planted:type=Queue getLast shows a payload or a secret",
                            "GET /planted needs no login",
                            "GET /planted shows a payload or a secret",
                            "belfry:publish changes something",
                            "POST /belfry/events is open to viewers",
                            "belfry:data-get shows a payload or a secret",
                            "belfry:data-export writes a file");
        } finally {
            grant(opened, "admin");
            ManagementFactory.getPlatformMBeanServer().unregisterMBean(mbean);
        }
    }

    /** Returns the header with a viewer's login. No endpoint is dialled, since the pushed topic stays empty. */
    private String installAllAndFillWithCanaries() throws Exception {
        String password = UUID.randomUUID().toString();
        Files.writeString(
                Path.of(System.getProperty("karaf.etc"), "users.properties"), "guest = " + password + ",viewer\n");
        String login = "Authorization: Basic "
                + Base64.getEncoder().encodeToString(("guest:" + password).getBytes(UTF_8)) + "\r\n";
        if (!admin.commands().contains("sdn:fail")) {
            installHttp("belfry-monitor belfry-push-http belfry-examples");
            admin.awaitCommands("sdn", "fail");
        }
        // With an engine running, whose own MBeans are walked too.
        configure("members", "node-1=127.0.0.1:" + ContainerPorts.free());
        awaitMembers("\"provider\":\"akka\"");
        admin.run("config:edit io.belfry.http; config:property-set key.walk.secret " + CANARY.repeat(2)
                + "; config:property-set key.walk.rights consume; config:update");
        Path push = Path.of(System.getProperty("karaf.etc"), "io.belfry.push.cfg");
        replace(push, "allowed.endpoints = 127.0.0.1:" + web().port() + "\n");
        String endpoint = "http://user:" + CANARY + "@127.0.0.1:" + web().port() + "/hook?token=" + CANARY;
        Eventually.holds(() -> admin.run("belfry:topic-create --push-endpoint '" + endpoint
                + "' --attribute 'OpaqueData=" + CANARY + "' pushed"));
        admin.run("belfry:topic-create " + TOPIC + "; belfry:topic-bind " + TOPIC + " " + TOPIC);
        admin.run("belfry:publish --guarantee at-least-once " + TOPIC + " '{\"card\":\"" + CANARY + "\"}'");
        admin.run("belfry:data-put config /" + CANARY + " '\"" + CANARY + "\"'");
        Eventually.holds(() ->
                assertThat(web().call("GET", "/belfry/openapi.json", login, "")).startsWith("200"));
        Eventually.holds(() ->
                assertThat(web().call("GET", "/belfry/metrics", login, "")).contains("topic=\"pushed\""));
        return login;
    }

    /** Jetty restarts once, when Karaf finds the file of its settings. This waits for that to have begun. */
    private void installHttp(String otherFeatures) throws Exception {
        admin.run("feature:install belfry-http " + otherFeatures);
        Eventually.holds(() -> assertThat(admin.run("config:property-list -p org.ops4j.pax.web"))
                .contains("felix.fileinstall.filename"));
    }

    private void grant(List<String> commands, String role) throws Exception {
        Path acl = Path.of(System.getProperty("karaf.etc"), "org.apache.karaf.command.acl.belfry.cfg");
        String rule = "(?m)^\\s*(" + String.join("|", commands) + ")\\s*=.*$";
        replace(acl, Files.readString(acl).replaceAll(rule, "$1 = " + role));
        ConsoleSession viewer = new ConsoleSession(context, "viewer");
        Eventually.holds(() -> assertThat(viewer.commands().contains("belfry:" + commands.get(0)))
                .isEqualTo(role.equals("viewer")));
    }

    /** By a move, since File Install can read a file while {@code config:update} is writing it, and then takes it for empty. */
    private static void replace(Path file, String text) throws IOException {
        Files.move(Files.writeString(file.resolveSibling("draft"), text), file, StandardCopyOption.ATOMIC_MOVE);
    }

    private Web web() {
        return new Web(context, Integer.getInteger(StockKaraf.HTTP_PORT));
    }

    private static boolean isBelfry(Bundle bundle) {
        return String.valueOf(bundle.getSymbolicName()).startsWith("io.belfry");
    }

    /** Returns how many listeners heard it, once they all have. */
    private int publishConfirmed(Notification notification) throws Exception {
        var confirmed =
                MessageProperties.builder().guarantee(Guarantee.AT_LEAST_ONCE).build();
        return broker.publish(notification, confirmed)
                .toCompletableFuture()
                .get(60, SECONDS)
                .chosen();
    }

    private ServiceRegistration<?> register(Class<?> kind, Object listener, Map<String, String> properties) {
        var service = context.registerService(kind.getName(), listener, FrameworkUtil.asDictionary(properties));
        services.add(service);
        return service;
    }

    private void unregisterListeners() {
        services.forEach(ServiceRegistration::unregister);
        services.clear();
    }

    private void configure(String... keysAndValues) throws Exception {
        StringBuilder script = new StringBuilder("config:edit io.belfry");
        for (int i = 0; i < keysAndValues.length; i += 2) {
            script.append("; config:property-set %s '%s'".formatted(keysAndValues[i], keysAndValues[i + 1]));
        }
        admin.run(script + "; config:update");
    }

    private void awaitMembers(String... fragments) throws Exception {
        Eventually.holds(() -> assertThat(admin.run("belfry:members --json")).contains(fragments));
        admin.awaitCommands(
                "belfry",
                "subscriptions",
                "stats",
                "publish",
                "subscribe",
                "unsubscribe",
                "tail",
                "explain",
                "data-get");
    }

    private Bundle startEmptyBundle(String name) throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue(Constants.BUNDLE_MANIFESTVERSION, "2");
        manifest.getMainAttributes().putValue(Constants.BUNDLE_SYMBOLICNAME, name);
        var jar = new ByteArrayOutputStream();
        new JarOutputStream(jar, manifest).close();
        Bundle bundle = context.installBundle(name, new ByteArrayInputStream(jar.toByteArray()));
        bundle.start();
        return bundle;
    }
}

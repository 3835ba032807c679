package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.EventType;
import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.MessageProperties;
import io.belfry.api.Notification;
import io.belfry.api.PublishException;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.impl.subscribing.BrokerClient;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TypesTest extends ClusterFixture {
    interface NetworkEvent extends Notification {}

    sealed interface LinkEvent extends NetworkEvent {}

    interface Alarm extends NetworkEvent {}

    @EventType("links:down")
    record LinkDown(String link) implements LinkEvent, Alarm {}

    @EventType("links:up")
    record LinkUp(String link) implements LinkEvent {}

    record Opaque(Thread thread) implements Notification {}

    record Blob(String text) implements Notification {}

    @TempDir
    Path classes;

    private final List<Notification> heard = new ArrayList<>();

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void aListenerOfNotificationOrOfAGrandparentHearsEverySubtypeOnce(int node) {
        simulate(2);
        List<Notification> ofGrandparent = new ArrayList<>();
        spread(node(node).registerNotificationListener(Notification.class, heard::add, Selectors.all()));
        spread(node(node).registerNotificationListener(NetworkEvent.class, ofGrandparent::add, Selectors.all()));

        Stream.of(new LinkDown("a"), new Tick(1), new LinkUp("b")).forEach(node(1)::publish);
        cluster.settle();

        assertThat(heard).containsExactly(new LinkDown("a"), new Tick(1), new LinkUp("b"));
        assertThat(ofGrandparent).containsExactly(new LinkDown("a"), new LinkUp("b"));
    }

    @ParameterizedTest(name = "on node {0}")
    @ValueSource(ints = {1, 2})
    void recordsAndJsonOfOneTypeNameReachEachOthersListeners(int node) {
        simulate(2);
        List<Notification> byName = new ArrayList<>();
        spread(node(node).registerNotificationListener(LinkEvent.class, heard::add, Selectors.all()));
        spread(node(node).subscribe("links:*").selector(Selectors.all()).to(byName::add));
        JsonNotification down = JsonNotification.of("links:down", Map.of("link", "a"));

        Stream.of(down, new LinkUp("b"), new Tick(1)).forEach(node(1)::publish);
        cluster.settle();

        assertThat(heard).containsExactly(new LinkDown("a"), new LinkUp("b"));
        assertThat(byName).containsExactly(down, JsonNotification.of("links:up", Map.of("link", "b")));
    }

    @Test
    void anEventStaysTheSameObjectOnItsOwnMember() {
        simulate(1);
        node(1).registerNotificationListener(Opaque.class, heard::add);
        Opaque event = new Opaque(Thread.currentThread());

        node(1).publish(event);
        cluster.settle();

        assertThat(heard).singleElement().isSameAs(event);
    }

    @Test
    void afterAnUpdateOfItsBundleAListenerGetsTheNewClass() throws Exception {
        simulate(2);
        Class<? extends Notification> first = compile("v1", "String name");
        Class<? extends Notification> second = compile("v2", "int speed, String name");
        Notification event = first.getConstructor(String.class).newInstance("eth0");
        BrokerClient before = listenAs(2, first);
        node(1).publish(event);
        cluster.settle();

        before.close();
        listenAs(1, second);
        listenAs(2, second);
        node(1).publish(event);
        cluster.settle();

        assertThat(heard)
                .map(Object::toString)
                .containsExactly("Port[name=eth0]", "Port[speed=0, name=eth0]", "Port[speed=0, name=eth0]");
        assertThat(heard.get(2)).isInstanceOf(second);
    }

    @Test
    void anEventWhoseClassIsMissingIsJsonWhereThatFitsAndACountedErrorWhereNot() {
        simulate(2);
        BrokerClient bare = cluster.node(2).host().broker().client("bare", ClassLoader.getPlatformClassLoader());
        spread(bare.registerNotificationListener(Notification.class, heard::add, Selectors.all()));
        ListenerRegistration typed =
                spread(bare.registerNotificationListener(Alarm.class, heard::add, Selectors.all()));

        PublishException failure = failureOf(node(1).publish(new LinkDown("a"), AT_LEAST_ONCE));
        cluster.settle();

        assertThat(heard).containsExactly(JsonNotification.of("links:down", Map.of("link", "a")));
        assertThat(accountOf(typed).dropped()).isEqualTo(Map.of(Counter.DROPPED_UNDECODABLE, 1L));
        assertThat(failure.reason()).isEqualTo(PublishException.Reason.FAILED);
        assertThat(failure).hasMessageContaining("links:down");
    }

    @Test
    void anEventThatIsTooLargeTooDeepOrCannotBeEncodedFailsItsReceiptAndTheLinkGoesOn() {
        simulate(2, "event.max.bytes", 2000, "event.max.depth", 4);
        spread(node(2).registerNotificationListener(Notification.class, heard::add, Selectors.all()));
        List<Notification> bad = List.of(
                new Blob("x".repeat(3000)),
                JsonNotification.of("deep", Map.of("a", List.of(List.of(List.of(List.of(List.of(1))))))),
                new Opaque(Thread.currentThread()));

        for (Notification event : bad) {
            node(1).publish(event);
            for (MessageProperties properties : List.of(AT_MOST_ONCE, AT_LEAST_ONCE)) {
                assertThat(failureOf(node(1).publish(event, properties)).reason())
                        .isEqualTo(PublishException.Reason.UNENCODABLE);
            }
        }
        node(1).publish(new Tick(1));
        cluster.settle();

        assertThat(heard).containsExactly(new Tick(1));
        assertThat(count(1, Counter.DROPPED_UNENCODABLE)).isEqualTo(9);
    }

    @Test
    void anEventLargerThanAFrameOrAWindowArrivesWhole() {
        simulate(2, "event.max.bytes", 4 << 20);
        spread(node(2).registerNotificationListener(Blob.class, heard::add, Selectors.all()));
        Blob large = new Blob("0123456789".repeat(300_000));

        cluster.await(node(1).publish(large, AT_MOST_ONCE));
        cluster.await(node(1).publish(large, AT_LEAST_ONCE));
        cluster.settle();

        assertThat(heard).hasSize(2).allMatch(large::equals);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "a*b", "**", "line\nbreak"})
    void aTypeThatIsNeitherANameNorAPrefixIsRefused(String type) {
        simulate(1);

        assertThatThrownBy(() -> node(1).subscribe(type)).isInstanceOf(IllegalArgumentException.class);
    }

    private BrokerClient listenAs(int node, Class<? extends Notification> type) {
        BrokerClient bundle = cluster.node(node).host().broker().client("ports", type.getClassLoader());
        spread(bundle.subscribe(type).selector(Selectors.all()).to(heard::add));
        return bundle;
    }

    private Class<? extends Notification> compile(String version, String components) throws Exception {
        Path folder = Files.createDirectory(classes.resolve(version));
        Path source = Files.writeString(
                folder.resolve("Port.java"),
                "public record Port(" + components + ") implements io.belfry.api.Notification {}");
        String[] arguments = {"-proc:none", "-cp", System.getProperty("java.class.path"), source.toString()};
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                .isZero();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())
                .loadClass("Port")
                .asSubclass(Notification.class);
    }
}

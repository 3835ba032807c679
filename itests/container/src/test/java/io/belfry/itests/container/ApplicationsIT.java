package io.belfry.itests.container;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.Conditions;
import io.belfry.api.JsonCodec;
import io.belfry.api.JsonNotification;
import io.belfry.api.Notification;
import io.belfry.api.NotificationListener;
import io.belfry.api.ValueType;
import io.belfry.api.Whiteboard;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicService;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.inject.Inject;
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
import org.osgi.framework.ServiceEvent;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.hooks.service.EventListenerHook;

/** What an application gets from the container: value types, the condition, a file of topics, and an end with its bundle. */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
@FixMethodOrder(MethodSorters.NAME_ASCENDING) // The last test lists a member that never comes.
public class ApplicationsIT {
    public record Link(URI target) implements Notification {}

    private static final ValueType<URI> URIS = ValueType.of(URI.class, URI::toString, URI::create);

    @Inject
    BundleContext context;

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
    public void awaitBelfry() throws Exception {
        admin = new ConsoleSession(context, "admin", "manager", "viewer");
        Eventually.holds(() -> assertThat(conditions()).isNotNull());
        admin.awaitCommands("belfry", "topics", "health", "topic-peek", "publish");
    }

    @Test
    public void aValueTypeServesFromTheMomentOfItsRegistrationUntilItsEnd() throws Exception {
        JsonCodec codec = context.getService(context.getServiceReference(JsonCodec.class));
        Link link = new Link(URI.create("urn:a"));
        List<String> atOnce = new CopyOnWriteArrayList<>();
        // Such a listener hears of a service before any tracker does.
        EventListenerHook first = (event, listeners) -> {
            if (event.getType() == ServiceEvent.REGISTERED
                    && event.getServiceReference().getProperty("uris") != null) {
                atOnce.add(codec.format(link));
            }
        };
        var hook = context.registerService(EventListenerHook.class, first, null);

        var service = context.registerService(
                ValueType.class.getName(), URIS, FrameworkUtil.asDictionary(Map.of("uris", true)));
        hook.unregister();
        assertThat(atOnce).containsExactly("{\"target\":\"urn:a\"}");
        assertThat(codec.parse(atOnce.get(0), Link.class)).isEqualTo(link);

        service.unregister();
        assertThatThrownBy(() -> codec.format(link)).hasMessageContaining("at /target, java.net.URI has no JSON form");
    }

    @Test
    public void theConditionGoesWithStorageAndComesBackWhenItIsReady() throws Exception {
        Bundle storage = Stream.of(context.getBundles())
                .filter(bundle -> "io.belfry.node".equals(bundle.getSymbolicName()))
                .findAny()
                .orElseThrow();

        storage.stop();
        assertThat(conditions()).isNull();

        storage.start();
        Eventually.holds(() -> assertThat(conditions()).hasSize(1));
        admin.awaitCommands("belfry", "shards");
        Eventually.holds(() -> assertThat(admin.run("belfry:shards --json")).contains("\"ready\":true"));
    }

    @Test
    public void aDurableWhiteboardListenerHearsWhatCameWhileItWasAway() throws Exception {
        List<Object> heard = new CopyOnWriteArrayList<>();
        NotificationListener<JsonNotification> listener =
                event -> heard.add(event.payload().get("n"));
        var properties = FrameworkUtil.asDictionary(
                Map.of(Whiteboard.TYPE, "kept", Whiteboard.GROUP, "keeper", Whiteboard.DURABLE, "true"));
        var service = context.registerService(NotificationListener.class, listener, properties);
        admin.run("belfry:publish --guarantee at-least-once kept '{\"n\":1}'");
        Eventually.holds(() -> assertThat(heard).containsExactly(1));

        service.unregister();
        admin.run("belfry:publish --guarantee at-least-once kept '{\"n\":2}'");
        service = context.registerService(NotificationListener.class, listener, properties);

        Eventually.holds(() -> assertThat(heard).containsExactly(1, 2));
        service.unregister();
    }

    @Test
    public void aFileDeclaresATopicAndHealthNamesAWrongOne() throws Exception {
        writeTopics("topics = filed\ntopic.filed.QuotaMode = never\n");
        Eventually.holds(() -> assertThatThrownBy(() -> admin.run("belfry:health"))
                .hasMessageContaining("io.belfry.topics were refused"));

        writeTopics("""
                topics = filed
                binding.major.topic = filed
                binding.major.type = net.*
                binding.major.filter = {"payload":{"severity":"major"}}
                """);
        Eventually.holds(() -> assertThat(admin.run("belfry:topics --json")).contains("net.*"));
        Eventually.holds(() -> admin.run("belfry:health"));
        admin.run("belfry:publish --guarantee at-least-once net.down '{\"severity\":\"minor\"}'");
        admin.run("belfry:publish --guarantee at-least-once net.down '{\"severity\":\"major\"}'");

        assertThat(admin.run("belfry:topic-peek --json filed"))
                .contains("major")
                .doesNotContain("minor");
    }

    @Test
    public void aConsumerEndsWhenItsBundleReleasesTheTopics() throws Exception {
        List<Integer> handled = new CopyOnWriteArrayList<>();
        ServiceReference<TopicService> reference = context.getServiceReference(TopicService.class);
        TopicService first = context.getService(reference);
        var unused = first.declare("jobs", Map.of());
        first.consume("jobs", Integer.class).to(handled::add);
        await(first.push("jobs", Message.of("1")));
        Eventually.holds(() -> assertThat(handled).containsExactly(1));

        context.ungetService(reference);
        TopicService second = context.getService(reference);
        await(second.push("jobs", Message.of("2")));

        assertThat(await(second.list("jobs", 10)))
                .singleElement()
                .returns(2, entry -> entry.value(Integer.class))
                .returns(1, entry -> entry.receives());
        assertThatThrownBy(() -> first.consume("jobs", Integer.class).to(handled::add))
                .hasMessageContaining("has released them");
        context.ungetService(reference);
    }

    @Test
    public void withOtherMembersAWhiteboardListenerThatLacksAValueTypeIsSubscribedWhenThatComes() throws Exception {
        admin.run("config:property-set -p io.belfry members node-1=127.0.0.1:" + ContainerPorts.free()
                + ",node-2=127.0.0.1:" + ContainerPorts.free());
        Eventually.holds(() -> assertThat(admin.run("belfry:members --json")).contains("node-2"));
        NotificationListener<Link> links = link -> {};
        context.registerService(
                NotificationListener.class.getName(),
                links,
                FrameworkUtil.asDictionary(Map.of(
                        Whiteboard.TYPE, Link.class.getName(), Whiteboard.POLICY, "all", Whiteboard.GROUP, "links")));
        Eventually.holds(() -> assertThat(Path.of(System.getProperty("karaf.data"), "log", "karaf.log"))
                .content()
                .contains("java.net.URI has no JSON form"));
        assertThat(admin.run("belfry:subscriptions --json")).doesNotContain("links");

        context.registerService(ValueType.class.getName(), URIS, null);

        assertThat(admin.run("belfry:subscriptions --json")).contains("links");
    }

    private ServiceReference<?>[] conditions() throws Exception {
        return context.getAllServiceReferences(
                "org.osgi.service.condition.Condition", "(osgi.condition.id=" + Conditions.READY + ")");
    }

    private static void writeTopics(String text) throws IOException {
        Path file = Path.of(System.getProperty("karaf.etc"), "io.belfry.topics.cfg");
        Files.move(Files.writeString(file.resolveSibling("draft"), text), file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static <T> T await(CompletionStage<T> stage) throws Exception {
        return stage.toCompletableFuture().get(60, SECONDS);
    }
}

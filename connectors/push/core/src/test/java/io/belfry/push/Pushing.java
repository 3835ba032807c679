package io.belfry.push;

import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.belfry.api.queue.Message;
import io.belfry.api.queue.QueueException;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import io.belfry.spi.push.Pusher;
import io.belfry.testkit.storage.StorageCluster;
import io.belfry.topic.internal.PushedTopics;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A drain for each test, on the one real queue of this JVM. A test fails if {@link #PASSWORD} turns up in the log or a
 * view, or if the drain logs an error.
 */
public final class Pushing implements BeforeEachCallback, AfterEachCallback {
    /** It holds what a URL, a header or a JAAS entry could trip over. */
    public static final String PASSWORD = "s3cr3t \"p@ss/w+rd\";";

    public static final String ENCODED_PASSWORD = "s3cr3t%20%22p%40ss%2Fw+rd%22;";
    private static final String LOOPBACK = "127.0.0.1, localhost";

    private static StorageCluster queue;

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final Map<String, Object> settings = new HashMap<>(Map.of("allowed.endpoints", LOOPBACK));
    private List<Pusher> pushers;
    private PrintStream standardError;
    private PushDrain drain;

    public Pushing(Pusher... pushers) {
        this.pushers = List.of(pushers);
    }

    public static List<String> numbers(int from, int count) {
        return IntStream.range(from, from + count).mapToObj(Integer::toString).toList();
    }

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        if (queue == null) {
            queue = StorageCluster.up(
                    Files.createTempDirectory(Path.of("target").toAbsolutePath(), "queue"), 1);
        }
        standardError = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        drain = new PushDrain(queue.pushed(1), PushSettings.parse(settings), pushers);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        drain.close();
        System.setErr(standardError);
        if (context.getExecutionException().isPresent()) {
            standardError.print(log());
        }
        List<TopicView> left = join(topics().topics());
        left.stream().map(topic -> topics().delete(topic.name())).toList().forEach(StorageCluster::join);
        assertThat(log()).doesNotContain("s3cr3t", "ERROR io.belfry");
        assertThat(left)
                .allSatisfy(topic ->
                        assertThat(topic.attributes() + lastError(topic)).doesNotContain("s3cr3t"));
    }

    public TopicService topics() {
        return queue.topics(1);
    }

    public String log() {
        return log.toString(UTF_8);
    }

    public void set(String key, Object value) {
        settings.put(key, value);
        drain.configure(PushSettings.parse(settings), pushers);
    }

    public void install(Pusher... installed) {
        pushers = List.of(installed);
        drain.configure(PushSettings.parse(settings), pushers);
    }

    /** As when its bundle is restarted. */
    public void restart() {
        restartOn(UnaryOperator.identity());
    }

    void restartOn(UnaryOperator<PushedTopics> wrapper) {
        drain.close();
        drain = new PushDrain(wrapper.apply(queue.pushed(1)), PushSettings.parse(settings), pushers);
    }

    /** Returns the new topic's name. Attributes read {@code name=value}. */
    public String create(String endpoint, String... attributes) {
        String topic = "t-" + UUID.randomUUID();
        join(topics().create(topic, attributes(endpoint, attributes)));
        return topic;
    }

    /** Why such a topic is not created. */
    public String refusal(String endpoint, String... attributes) {
        Throwable failure = catchThrowable(() -> join(topics().create("refused", attributes(endpoint, attributes))));
        assertThat(failure).as(endpoint).isNotNull();
        assertThat(failure.getCause())
                .isInstanceOfSatisfying(
                        QueueException.class, e -> assertThat(e.reason()).isEqualTo(QueueException.Reason.INVALID));
        assertThat(join(topics().topics())).map(TopicView::name).doesNotContain("refused");
        assertThat(failure.getCause().getMessage()).doesNotContain("s3cr3t");
        return failure.getCause().getMessage();
    }

    public void update(String topic, String name, Object value) {
        join(topics().update(topic, Map.of(name, value.toString())));
    }

    public List<String> push(String topic, List<String> bodies) {
        return join(topics().push(topic, bodies.stream().map(Message::of).toList()));
    }

    public String push(String topic, String body) {
        return push(topic, List.of(body)).get(0);
    }

    public TopicView view(String topic) {
        return join(topics().meta(topic));
    }

    /** Waits until so many have been confirmed, and no other is left. */
    public void awaitConfirmed(String topic, int count) {
        eventually().untilAsserted(() -> {
            TopicView view = view(topic);
            assertThat(view.deleted()).as(lastError(view)).isEqualTo(count);
            assertThat(view.visible()).isZero();
        });
    }

    /** Returns the last error. */
    public String awaitState(String topic, String state, String... inLastError) {
        eventually().untilAsserted(() -> {
            TopicView view = view(topic);
            assertThat(view.pusher().orElseThrow().state()).as(lastError(view)).isEqualTo(state);
            assertThat(inLastError)
                    .allSatisfy(part -> assertThat(lastError(view)).contains(part));
        });
        return lastError(view(topic));
    }

    public static String lastError(TopicView view) {
        return view.pusher().flatMap(TopicView.Pusher::lastError).orElse("");
    }

    static Map<String, String> attributes(String endpoint, String... pairs) {
        Map<String, String> attributes = new HashMap<>(Map.of("push-endpoint", endpoint));
        for (String pair : pairs) {
            attributes.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
        }
        return attributes;
    }
}

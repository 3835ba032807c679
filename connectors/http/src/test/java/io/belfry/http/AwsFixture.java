package io.belfry.http;

import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.queue.BucketService;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicAttributes;
import io.belfry.api.queue.TopicService;
import io.belfry.api.queue.TopicView;
import io.belfry.http.access.AccessKeys;
import io.belfry.runtime.internal.MemoryAccounts;
import io.belfry.testkit.storage.StorageCluster;
import io.belfry.web.internal.Spools;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sns.SnsClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/**
 * The servlet on Jetty over a real queue, which all tests share. Each test finds one topic, empty, and must leave no
 * request open and no byte spooled.
 */
public final class AwsFixture implements BeforeEachCallback, AfterEachCallback {
    static final String TOPIC = "jobs";
    static final String ARN = "arn:aws:sns:us-east-1:000000000000:jobs";
    static final String SECRET = "a secret for tests only";
    static final int THREADS = 8;
    static final int MEMORY = 1 << 20;

    static final AccessKeys KEYS = AccessKeys.parse(Map.of(
            "key.all.secret",
            SECRET,
            "key.all.rights",
            "consume, publish, administer",
            "key.consume.secret",
            SECRET,
            "key.consume.rights",
            "consume",
            "key.publish.secret",
            SECRET,
            "key.publish.rights",
            "publish",
            "key.administer.secret",
            SECRET,
            "key.administer.rights",
            "administer"));

    static final StorageCluster CLUSTER = StorageCluster.up(Path.of("target", "queue-" + UUID.randomUUID()), 1);
    static final TopicService TOPICS = CLUSTER.topics(1);
    static final BucketService BUCKETS = CLUSTER.buckets(1);
    public static final MemoryAccounts ACCOUNTS =
            CLUSTER.host(1).broker().services().memory();
    static final Spools SPOOLS = new Spools(MEMORY, 1 << 30);
    static final AtomicReference<Optional<AwsRoutes>> ROUTES = new AtomicReference<>();
    static final AwsServlet SERVLET = new AwsServlet(ROUTES::get, SPOOLS);
    static final URI ENDPOINT = serve();
    static final String QUEUE = ENDPOINT + "/000000000000/jobs";

    static final SqsClient SQS = client(SqsClient.builder());
    static final SnsClient SNS = client(SnsClient.builder());
    static final S3Client S3 = client(S3Client.builder().forcePathStyle(true));

    @Override
    public void beforeEach(ExtensionContext context) {
        ROUTES.set(Optional.of(new AwsRoutes(TOPICS, BUCKETS, KEYS, ACCOUNTS)));
        join(TOPICS.topics()).stream()
                .map(topic -> TOPICS.delete(topic.name()))
                .toList()
                .forEach(StorageCluster::join);
        join(TOPICS.create(TOPIC, Map.of(TopicAttributes.VISIBILITY_TIMEOUT, "600")));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        StorageCluster.eventually().untilAsserted(() -> {
            assertThat(SERVLET.openRequests()).as("open requests").isZero();
            assertThat(SPOOLS.held()).as("spooled bytes").isZero();
            assertThat(CLUSTER.host(1).broker().view().memory().used())
                    .as("drawn on the budget")
                    .isZero();
        });
    }

    static void push(String... bodies) {
        join(TOPICS.push(TOPIC, Stream.of(bodies).map(Message::of).toList()));
    }

    /** The bodies that the topic holds, leased or not. */
    static List<String> stored() {
        return join(TOPICS.peek(TOPIC, 1000)).stream()
                .map(entry -> entry.message().body())
                .toList();
    }

    static TopicView meta() {
        return join(TOPICS.meta(TOPIC));
    }

    private static URI serve() {
        var threads = new QueuedThreadPool(THREADS, THREADS);
        threads.setDaemon(true);
        var server = new Server(threads);
        var connector = new ServerConnector(server, 1, 1);
        connector.setHost("127.0.0.1");
        connector.setAcceptQueueSize(1024);
        server.addConnector(connector);
        var holder = new ServletHolder(SERVLET);
        holder.setAsyncSupported(true);
        var context = new ServletContextHandler();
        context.addServlet(holder, "/");
        server.setHandler(context);
        try {
            server.start();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return URI.create("http://127.0.0.1:" + connector.getLocalPort());
    }

    private static <B extends AwsClientBuilder<B, C>, C> C client(B builder) {
        return builder.endpointOverride(ENDPOINT)
                .region(Region.EU_NORTH_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("all", SECRET)))
                .overrideConfiguration(settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry())
                        .defaultProfileFile(ProfileFile.aggregator().build()))
                .build();
    }
}

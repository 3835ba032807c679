package io.belfry.bench.systems;

import static io.belfry.bench.systems.Brokers.await;

import io.belfry.api.queue.Entry;
import io.belfry.api.queue.ListOptions;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.TopicService;
import io.belfry.bench.harness.BenchPorts;
import io.belfry.bench.harness.BenchPublisher;
import io.belfry.bench.harness.CountingListener;
import io.belfry.bench.harness.JvmMain;
import io.belfry.bench.harness.NetworkEvent;
import io.belfry.bench.harness.QueueSystem;
import io.belfry.bench.harness.RunFailure;
import io.belfry.bench.harness.SqsSystem;
import io.belfry.http.AwsServlet;
import io.belfry.http.access.AccessKeys;
import io.belfry.impl.NotificationBrokerImpl;
import io.belfry.node.StorageNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The topics of one node with default settings, through {@code TopicService} or the servlet. */
public final class BelfryTopics implements QueueSystem, SqsSystem {
    static final String TOPIC = "bench";
    private static final ListOptions WAITING = ListOptions.defaults().withWaitTime(Duration.ofSeconds(20));

    /** As in Belfry's Karaf. */
    private static final int HTTP_THREADS = 24;

    @Override
    public BenchPublisher start(Path folder, CountingListener consumer) {
        TopicService topics = Brokers.storage(Brokers.alone(), folder).topics();
        await(topics.create(TOPIC, Map.of()));
        return fill(topics, consumer);
    }

    /** Starts the consumer of a topic that exists, and gives the way into it. */
    static BenchPublisher fill(TopicService topics, CountingListener consumer) {
        JvmMain.inBackground("bench-consumer", () -> consume(topics, consumer));
        return Confirming.of(IN_FLIGHT, event -> topics.push(TOPIC, Message.of(event.toText())));
    }

    @Override
    public void serve(int port, Path folder, String secret) throws Exception {
        NotificationBrokerImpl broker = Brokers.alone();
        StorageNode queues = Brokers.storage(broker, folder);
        AccessKeys keys = AccessKeys.parse(Map.of(
                "key." + KEY_ID + ".secret", secret, "key." + KEY_ID + ".rights", "consume, publish, administer"));
        ServletHolder servlet = new ServletHolder(new AwsServlet(
                queues.topics(), queues.buckets(), keys, broker.services().memory()));
        servlet.setAsyncSupported(true);
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(servlet, "/");
        Server jetty = new Server(new QueuedThreadPool(HTTP_THREADS, HTTP_THREADS));
        ServerConnector connector = new ServerConnector(jetty);
        connector.setHost(BenchPorts.HOST);
        connector.setPort(port);
        jetty.addConnector(connector);
        jetty.setHandler(context);
        jetty.start();
    }

    /** Lists the next entries while the last are being trimmed. */
    private static Void consume(TopicService topics, CountingListener consumer) {
        CompletionStage<List<Entry>> next = topics.list(TOPIC, IN_FLIGHT, WAITING);
        while (true) {
            List<Entry> entries = await(next);
            CompletionStage<Integer> trimmed = entries.isEmpty()
                    ? CompletableFuture.completedFuture(0)
                    : topics.trim(
                            TOPIC,
                            entries.get(0).marker(),
                            entries.get(entries.size() - 1).marker());
            next = topics.list(TOPIC, IN_FLIGHT, WAITING);
            List<NetworkEvent> events = entries.stream()
                    .map(entry -> NetworkEvent.ofText(entry.message().body()))
                    .toList();
            if (await(trimmed) != entries.size()) {
                throw new RunFailure("A trim deleted " + await(trimmed) + " entries of " + entries.size() + ".");
            }
            events.forEach(consumer::hear);
        }
    }
}

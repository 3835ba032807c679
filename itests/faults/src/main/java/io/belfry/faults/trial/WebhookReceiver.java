package io.belfry.faults.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.belfry.testkit.internal.history.Journal;
import io.belfry.testkit.internal.history.QueueFact;
import io.belfry.testkit.internal.history.RunFact;
import io.belfry.testkit.internal.history.TestTopic;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Receives the pushes, and refuses a few. A pusher that is frozen in mid-request holds up no other. */
final class WebhookReceiver implements AutoCloseable {
    private static final int REFUSE_ONE_IN = 40;

    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(8);
    private final Journal journal;
    private final AtomicInteger requests = new AtomicInteger();

    WebhookReceiver(String address, Journal journal) throws IOException {
        this.journal = journal;
        server = HttpServer.create(new InetSocketAddress(address, 0), 0);
        server.createContext("/", this::receive);
        server.setExecutor(threads);
        server.start();
    }

    URI uri() {
        InetSocketAddress address = server.getAddress();
        return URI.create("http://" + address.getHostString() + ":" + address.getPort() + "/");
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            if (requests.incrementAndGet() % REFUSE_ONE_IN == 0) {
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_UNAVAILABLE, -1);
                return;
            }
            OptionalLong message = TestTopic.HOOKS.messageIn(body);
            String entry = String.valueOf(exchange.getRequestHeaders().getFirst("Belfry-Id"));
            journal.note(
                    message.isPresent()
                            ? new QueueFact.Posted(entry, message.getAsLong())
                            : new RunFact.Surprise("a garbled push: " + body));
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_NO_CONTENT, -1);
        }
    }
}

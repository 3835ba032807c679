package io.belfry.pusher.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;

/** The JDK's HTTP server on loopback, which keeps what it is sent. It can stop, and return on the same port. */
public final class Webhook implements AutoCloseable {
    public record Post(String method, String resource, Headers headers, String body, int clientPort) {
        public String header(String name) {
            return headers.getFirst(name);
        }
    }

    private final int port;
    private final SSLContext tls;
    private final List<Post> posts = new ArrayList<>();
    private volatile int status = 204;
    private volatile String retryAfter;
    private HttpServer server;

    /** Starts it, with TLS unless that is null. */
    public Webhook(int port, SSLContext tls) {
        this.port = port;
        this.tls = tls;
        start();
    }

    public void start() {
        try {
            InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
            server = tls == null ? HttpServer.create(address, 0) : HttpsServer.create(address, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        }
        server.createContext("/", this::receive);
        server.start();
    }

    public int port() {
        return port;
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public void answer(int code) {
        status = code;
    }

    public void answer(int code, String pause) {
        retryAfter = pause;
        status = code;
    }

    public synchronized List<Post> posts() {
        return List.copyOf(posts);
    }

    public List<String> bodies() {
        return posts().stream().map(Post::body).toList();
    }

    private void receive(HttpExchange exchange) throws IOException {
        Post post = new Post(
                exchange.getRequestMethod(),
                exchange.getRequestURI().toString(),
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                exchange.getRemoteAddress().getPort());
        synchronized (this) {
            posts.add(post);
        }
        exchange.getResponseHeaders().add("Location", url() + "/elsewhere");
        if (retryAfter != null) {
            exchange.getResponseHeaders().add("Retry-After", retryAfter);
        }
        exchange.sendResponseHeaders(status, -1);
        exchange.close();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}

package io.belfry.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.api.NotificationProviderService;
import io.belfry.api.admin.BrokerView;
import io.belfry.api.queue.TopicService;
import io.belfry.runtime.internal.MemoryAccounts;
import io.belfry.web.internal.AsyncExchange;
import io.belfry.web.internal.LoginQueue;
import io.belfry.web.internal.Query;
import io.belfry.web.internal.RoutingServlet;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/** Serves the routes. It must be registered as asynchronous, for {@link #paths}, and never makes the container wait. */
public final class EventsServlet extends RoutingServlet implements AutoCloseable {
    private final String description = description();
    private final LoginQueue loginQueue;
    private final PostRequests posts;
    private final Streams streams;
    private final TopicStreams topicStreams;
    private volatile EventsSettings settings;

    /**
     * Starts serving a broker.
     * @param topics gives nothing while they are not running
     * @param rules gives the roles that may run a console command, as Karaf's ACL file has them; admin if it has none
     */
    public EventsServlet(
            NotificationProviderService broker,
            BrokerView view,
            MemoryAccounts accounts,
            Supplier<Optional<TopicService>> topics,
            Function<String, Optional<String>> rules,
            EventsSettings settings) {
        this.settings = settings;
        loginQueue = new LoginQueue("events", rules);
        posts = new PostRequests(broker, view, accounts.memory("events that are being posted"), () -> this.settings);
        streams = new Streams(broker, view, accounts.memory("lines that streams are writing"), () -> this.settings);
        streams.pace();
        topicStreams =
                new TopicStreams(topics, accounts.memory("entries that streams are writing"), () -> this.settings);
    }

    /** The patterns of the paths that it serves. */
    public static List<String> paths() {
        return Stream.of(EventsRoute.values())
                .map(route -> route == EventsRoute.FOLLOW ? EventsRoute.TOPICS : route.path)
                .distinct()
                .toList();
    }

    /** Applies new settings. A lower limit refuses new requests, and ends none that is under way. */
    public void apply(EventsSettings next) {
        settings = next;
        streams.pace();
    }

    @Override
    protected void route(HttpServletRequest request, AsyncExchange exchange) {
        String path = request.getServletPath() + Objects.requireNonNullElse(request.getPathInfo(), "");
        EventsRoute route = EventsRoute.of(request.getMethod(), path);
        String query = request.getQueryString();
        loginQueue.admit(
                request,
                exchange,
                route.command.stream().toList(),
                Optional.empty(),
                () -> serve(route, path, query, request, exchange));
    }

    /** Ends every stream, and answers every request that is under way. */
    @Override
    public void close() {
        posts.close();
        streams.close();
        topicStreams.close();
        loginQueue.close();
    }

    private void serve(
            EventsRoute route,
            String path,
            @Nullable String queryText,
            HttpServletRequest request,
            AsyncExchange exchange) {
        Query query = new Query(queryText, route.parameters);
        switch (route) {
            case PUBLISH -> posts.accept(request, query, exchange);
            case STREAM -> streams.accept(query, exchange);
            case FOLLOW ->
                topicStreams.accept(
                        EventsRoute.topicIn(path).orElseThrow(), query, request.getHeader("Last-Event-ID"), exchange);
            case DESCRIPTION -> exchange.answer(200, Map.of(), description);
        }
    }

    private static String description() {
        try (InputStream in = Objects.requireNonNull(EventsServlet.class.getResourceAsStream("openapi.json"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

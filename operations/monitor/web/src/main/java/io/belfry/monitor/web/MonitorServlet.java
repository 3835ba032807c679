package io.belfry.monitor.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.model.internal.AdminJson;
import io.belfry.model.internal.Json;
import io.belfry.monitor.internal.Monitor;
import io.belfry.monitor.internal.Observation;
import io.belfry.monitor.web.metrics.Metrics;
import io.belfry.monitor.web.page.Assets;
import io.belfry.monitor.web.page.PageFigures;
import io.belfry.web.internal.AsyncExchange;
import io.belfry.web.internal.HttpRefusal;
import io.belfry.web.internal.LoginQueue;
import io.belfry.web.internal.Query;
import io.belfry.web.internal.RoutingServlet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.servlet.http.HttpServletRequest;

/** Serves the monitor. It must be registered as asynchronous, for {@link #patterns}, and never makes the container wait. */
public final class MonitorServlet extends RoutingServlet implements AutoCloseable {
    private final Monitor monitor;
    private final LoginQueue loginQueue;
    private final Explanations explanations;
    private final Metrics metrics = new Metrics();

    /** Takes what gives the roles that may run a console command, as Karaf's ACL file has them. */
    public MonitorServlet(Monitor monitor, Function<String, Optional<String>> rules) {
        this.monitor = monitor;
        loginQueue = new LoginQueue("monitor", rules);
        explanations = new Explanations(loginQueue);
    }

    /** The servlet patterns that it serves. */
    public static List<String> patterns() {
        return Stream.of(MonitorRoute.values()).map(route -> route.pattern).toList();
    }

    @Override
    protected void route(HttpServletRequest request, AsyncExchange exchange) {
        MonitorRoute route = MonitorRoute.of(request.getMethod(), request.getServletPath());
        String rest = Objects.requireNonNullElse(request.getPathInfo(), "");
        Runnable work = () -> serve(route, rest, request, exchange);
        if (route.isOpen()) {
            work.run();
        } else {
            loginQueue.admit(request, exchange, route.commands(), route.ownRole(), work);
        }
    }

    @Override
    public void close() {
        loginQueue.close();
    }

    private void serve(MonitorRoute route, String rest, HttpServletRequest request, AsyncExchange exchange) {
        switch (route) {
            case LIVE -> tell(exchange, monitor.broker().isPresent(), "live");
            case READY -> tell(exchange, monitor.isReady(), "ready");
            case HEALTH ->
                await(
                        monitor.troubles(),
                        exchange,
                        troubles -> exchange.answer(
                                troubles.isEmpty() ? 200 : 503,
                                Map.of(),
                                Json.write(AdminJson.health(troubles)) + "\n"));
            case METRICS ->
                observe(exchange, seen -> exchange.answer(200, Map.of(), Metrics.TYPE, metrics.scrape(seen)));
            case PAGE -> Assets.sendPage(exchange);
            case ASSETS -> Assets.send(rest, exchange);
            case FIGURES -> {
                String filter = new Query(request.getQueryString(), List.of("filter"))
                        .text("filter")
                        .orElse("");
                observe(exchange, seen -> exchange.answer(200, Map.of(), Json.write(PageFigures.of(seen, filter))));
            }
            case EXPLAIN -> explanations.accept(running(monitor.broker()), request, exchange);
        }
    }

    private void observe(AsyncExchange exchange, Consumer<Observation> answer) {
        await(running(monitor.observe()), exchange, answer);
    }

    private <T> void await(CompletionStage<T> stage, AsyncExchange exchange, Consumer<T> answer) {
        var done = stage.toCompletableFuture();
        var unused =
                done.whenComplete((value, failure) -> loginQueue.resume(exchange, () -> answer.accept(done.join())));
    }

    private static void tell(AsyncExchange exchange, boolean holds, String word) {
        exchange.answer(
                holds ? 200 : 503, Map.of(), "text/plain", ((holds ? "" : "not ") + word + "\n").getBytes(UTF_8));
    }

    private static <T> T running(Optional<T> part) {
        return part.orElseThrow(() -> HttpRefusal.busy("This member's broker is not running."));
    }
}

package io.belfry.monitor.web;

import io.belfry.web.internal.HttpRefusal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What is served. */
enum MonitorRoute {
    LIVE("GET", "/belfry/live"),
    READY("GET", "/belfry/ready"),
    HEALTH("GET", "/belfry/health"),
    METRICS("GET", "/belfry/metrics"),
    PAGE("GET", "/belfry/status"),
    FIGURES("GET", "/belfry/status.json"),
    ASSETS("GET", "/belfry/assets/*"),
    EXPLAIN("POST", "/belfry/explain");

    final String method;
    final String pattern;

    MonitorRoute(String method, String pattern) {
        this.method = method;
        this.pattern = pattern;
    }

    /** Load balancers probe with HEAD, which the container answers as a GET without its body. */
    static MonitorRoute of(String method, String servletPath) {
        MonitorRoute route = Stream.of(values())
                .filter(each -> each.pattern.equals(servletPath) || each.pattern.equals(servletPath + "/*"))
                .findFirst()
                .orElseThrow(() -> new HttpRefusal(404, "There is no such route."));
        if (!route.method.equals(method.equals("HEAD") ? "GET" : method)) {
            throw HttpRefusal.allowing(route.method.equals("GET") ? "GET, HEAD" : route.method);
        }
        return route;
    }

    /** Whether it needs no login. Probes have none, so these routes reveal only whether the member is live or ready. */
    boolean isOpen() {
        return this == LIVE || this == READY;
    }

    /** The console commands that show the same information. A login must be allowed to run all of them. */
    List<String> commands() {
        return switch (this) {
            case LIVE, READY, PAGE, ASSETS -> List.of();
            case HEALTH -> List.of("health");
            case METRICS, FIGURES ->
                List.of("health", "members", "versions", "stats", "subscriptions", "shards", "topics");
            case EXPLAIN -> List.of("explain");
        };
    }

    /** A role that grants only this route. Metrics have one, since a scraper's password is stored in a file. */
    Optional<String> ownRole() {
        return this == METRICS ? Optional.of("belfry-metrics") : Optional.empty();
    }
}

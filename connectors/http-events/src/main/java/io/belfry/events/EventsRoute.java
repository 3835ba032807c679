package io.belfry.events;

import io.belfry.web.internal.HttpRefusal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The HTTP routes for events. {@code openapi.json} describes the same ones. */
enum EventsRoute {
    PUBLISH("POST", "/belfry/events", Optional.of("publish"), List.of("type", "priority", "guarantee")),
    STREAM(
            "GET",
            "/belfry/events",
            Optional.of("subscribe"),
            List.of("type", "group", "policy", "filter", "overflow", "capacity")),
    DESCRIPTION("GET", "/belfry/openapi.json", Optional.empty(), List.of());

    final String method;
    final String path;
    /** The console command whose roles it needs. Without one, any login will do. */
    final Optional<String> command;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    final List<String> parameters;

    EventsRoute(String method, String path, Optional<String> command, List<String> parameters) {
        this.method = method;
        this.path = path;
        this.command = command;
        this.parameters = parameters;
    }

    static EventsRoute of(String method, String path) {
        List<EventsRoute> here =
                Stream.of(values()).filter(route -> route.path.equals(path)).toList();
        String allowed = here.stream().map(route -> route.method).sorted().collect(Collectors.joining(", "));
        return here.stream()
                .filter(route -> route.method.equals(method))
                .findFirst()
                .orElseThrow(() -> HttpRefusal.allowing(allowed));
    }
}

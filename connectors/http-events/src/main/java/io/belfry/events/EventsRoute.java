package io.belfry.events;

import io.belfry.web.internal.HttpRefusal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
    FOLLOW("GET", "/belfry/topics/{name}/stream", Optional.of("topic-peek"), List.of("start-time", "stop-time")),
    DESCRIPTION("GET", "/belfry/openapi.json", Optional.empty(), List.of());

    /** The servlet pattern that covers {@link #FOLLOW}. */
    static final String TOPICS = "/belfry/topics/*";

    private static final Pattern OF_A_TOPIC = Pattern.compile("/belfry/topics/([^/]+)/stream");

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

    /** The topic that a path names, if it is one of {@link #FOLLOW}. */
    static Optional<String> topicIn(String path) {
        return Optional.of(OF_A_TOPIC.matcher(path)).filter(Matcher::matches).map(match -> match.group(1));
    }

    static EventsRoute of(String method, String path) {
        List<EventsRoute> here = Stream.of(values())
                .filter(route -> route == FOLLOW ? topicIn(path).isPresent() : route.path.equals(path))
                .toList();
        if (here.isEmpty()) {
            throw new HttpRefusal(404, "There is no such path. A topic is read at " + FOLLOW.path + ".");
        }
        String allowed = here.stream().map(route -> route.method).sorted().collect(Collectors.joining(", "));
        return here.stream()
                .filter(route -> route.method.equals(method))
                .findFirst()
                .orElseThrow(() -> HttpRefusal.allowing(allowed));
    }
}

package io.belfry.events;

import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Guarantee;
import io.belfry.api.Overflow;
import io.belfry.api.Priority;
import io.belfry.model.internal.Json;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** All that the file describes exists. That nothing else does, {@link EventsFixture} checks with each answer. */
class OpenApiTest extends EventsFixture {
    @Test
    void itIsServedAndHasExactlyTheRoutesAndTheirParameters() {
        assertThat(send(request("GET", "/belfry/openapi.json").setHeader("Authorization", VIEWER))
                        .json())
                .isEqualTo(OpenApi.DOCUMENT);

        List<String> described = new ArrayList<>();
        OpenApi.at(OpenApi.DOCUMENT, "paths")
                .forEach((path, operations) -> OpenApi.object(operations).keySet().stream()
                        .filter(method -> !method.equals("parameters"))
                        .forEach(method -> described.add(method.toUpperCase(Locale.ROOT) + " " + path + " "
                                + parametersOf(method, path).stream()
                                        .map(parameter -> parameter.get("name"))
                                        .toList())));

        assertThat(described)
                .containsExactlyInAnyOrderElementsOf(Stream.of(EventsRoute.values())
                        .map(route -> route.method + " " + route.path + " " + route.parameters)
                        .toList());
    }

    @Test
    void everyDescribedWordAndExampleIsTaken() throws IOException {
        List<String> ofPost = words("POST");
        List<String> ofGet = words("GET");
        assertThat(ofPost).hasSize(Priority.values().length + Guarantee.values().length);
        assertThat(ofGet).hasSize(Overflow.values().length);

        for (String word : ofPost) {
            assertThat(post("?" + word, numbered(1)).status()).as(word).isEqualTo(200);
        }
        for (String word : ofGet) {
            stream("?type=other&" + word);
        }
        assertThat(OpenApi.at(OpenApi.operation("POST", EVENTS), "requestBody", "content"))
                .isNotEmpty()
                .allSatisfy((type, form) -> {
                    Object example = OpenApi.object(form).get("example");
                    var body = BodyPublishers.ofString(example instanceof String text ? text : Json.write(example));
                    assertThat(send(request("POST", EVENTS, body).setHeader("Content-Type", type))
                                    .status())
                            .isEqualTo(200);
                });
    }

    @ParameterizedTest
    @EnumSource(names = "FOLLOW", mode = EnumSource.Mode.EXCLUDE) // TopicStreamTest has those.
    void everyDescribedStatusComesAbout(EventsRoute route) throws IOException {
        Set<String> statuses = OpenApi.at(OpenApi.operation(route.method, route.path), "responses")
                .keySet();

        assertThat(statuses).contains("200");
        for (String status : new TreeSet<>(statuses)) {
            set(Map.of());
            assertThat(provoke(route, Integer.parseInt(status))).isEqualTo(Integer.parseInt(status));
        }
    }

    private int provoke(EventsRoute route, int status) throws IOException {
        HttpRequest.Builder plain = request(route.method, route.path);
        return switch (status) {
            case 200 ->
                route == EventsRoute.STREAM
                        ? connect("GET", EVENTS + "?type=other").status()
                        : send(plain).status();
            case 400 -> send(request(route.method, route.path + "?colour=red")).status();
            case 401 ->
                send(plain.setHeader("Authorization", basic("ops:wrong"))).status();
            case 403 -> send(plain.setHeader("Authorization", VIEWER)).status();
            case 408 -> {
                set(Map.of("body.deadline.millis", 1));
                Connection upload = connect(route.method, route.path, "Content-Length: 10");
                upload.write("{");
                yield upload.status();
            }
            case 413 -> {
                set(Map.of("body.max.bytes", 10));
                yield send(plain).status();
            }
            case 415 -> send(plain.setHeader("Content-Type", "text/plain")).status();
            case 502 -> {
                cluster.node(2).set("listener.attempts", 1);
                cluster.await(application("t")
                        .to(event -> {
                            throw new IllegalStateException("Broken on purpose");
                        })
                        .spread());
                yield send(request(route.method, route.path + "?guarantee=at-least-once"))
                        .status();
            }
            case 503 -> {
                servlet.close();
                yield send(plain).status();
            }
            default -> throw new AssertionError("Nothing here brings about " + status);
        };
    }

    private static List<String> words(String method) {
        return parametersOf(method, EVENTS).stream()
                .flatMap(parameter -> ((List<?>) OpenApi.at(parameter, "schema").getOrDefault("enum", List.of()))
                        .stream().map(word -> parameter.get("name") + "=" + word))
                .toList();
    }

    private static List<Map<String, Object>> parametersOf(String method, String path) {
        return ((List<?>) OpenApi.operation(method, path).get("parameters"))
                .stream().map(OpenApi::object).toList();
    }
}

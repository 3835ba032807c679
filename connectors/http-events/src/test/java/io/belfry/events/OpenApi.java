package io.belfry.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.model.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The OpenAPI file, as the tests look things up in it. */
final class OpenApi {
    static final Map<String, Object> DOCUMENT = read();

    private OpenApi() {}

    @SuppressWarnings("unchecked")
    static Map<String, Object> object(Object json) {
        return (Map<String, Object>) json;
    }

    /** Goes down by names, and follows references. */
    static Map<String, Object> at(Object from, String... names) {
        Map<String, Object> node = object(from);
        if (node.get("$ref") instanceof String reference) {
            node = at(DOCUMENT, reference.substring("#/".length()).split("/", -1));
        }
        if (names.length == 0) {
            return node;
        }
        assertThat(node).containsKey(names[0]);
        return at(node.get(names[0]), Arrays.copyOfRange(names, 1, names.length));
    }

    static Map<String, Object> operation(String method, String path) {
        return at(DOCUMENT, "paths", path, method.toLowerCase(Locale.ROOT));
    }

    /** Fails unless the status is described, and the headers and the body are as described. */
    static void check(String method, String path, EventsFixture.Answer answer) {
        Map<String, Object> response = at(operation(method, path), "responses", String.valueOf(answer.status()));
        assertThat(answer.headers().firstValue("Content-Type")).hasValue("application/json");
        assertThat(object(response.getOrDefault("headers", Map.of())).keySet())
                .allMatch(header -> answer.headers().firstValue(header).isPresent());
        checkValue(at(response, "content", "application/json", "schema"), answer.json());
    }

    static void checkSchema(String reference, Object value) {
        checkValue(at(Map.of("$ref", reference)), value);
    }

    private static void checkValue(Map<String, Object> schema, Object value) {
        assertThat(value)
                .isInstanceOf(
                        switch ((String) schema.get("type")) {
                            case "object" -> Map.class;
                            case "array" -> List.class;
                            case "integer" -> Integer.class;
                            default -> String.class;
                        });
        if (schema.containsKey("properties")) {
            assertThat(List.<Object>copyOf(object(value).keySet())).containsAll((List<?>) schema.get("required"));
            object(value).forEach((name, member) -> checkValue(at(schema, "properties", name), member));
        }
        if (value instanceof List<?> items) {
            items.forEach(item -> checkValue(at(schema, "items"), item));
        }
    }

    private static Map<String, Object> read() {
        try (InputStream in = EventsServlet.class.getResourceAsStream("openapi.json")) {
            return object(Json.parse(new String(in.readAllBytes(), UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

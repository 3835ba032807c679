package io.belfry.http.wire;

import io.belfry.model.internal.Json;
import io.belfry.web.internal.UrlEncoded;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters of SQS's JSON protocol. */
public record JsonParameters(Map<?, ?> members) implements Parameters {
    /** The heap that a call's values may take beside their characters. It is far more than any needs, but small values take forty times their text. */
    private static final int STRUCTURE_BYTES = 256 << 10;

    public static Parameters parse(byte[] body) {

        String text = UrlEncoded.strictUtf8(body, 0, body.length)
                .orElseThrow(() -> AwsFault.invalid("The request holds text that is not UTF-8."));
        try {
            return new JsonParameters(
                    as(Map.class, text.isEmpty() ? Map.of() : valueOf(text), "The body", "a JSON object"));
        } catch (IllegalArgumentException e) {
            throw AwsFault.invalid(String.valueOf(e.getMessage()));
        }
    }

    /** Parses a client's JSON, or throws an {@link IllegalArgumentException}. */
    public static @Nullable Object valueOf(String json) {
        try {
            return Json.parse(json, 2L * json.length() + STRUCTURE_BYTES);
        } catch (IllegalStateException e) {
            throw new IllegalArgumentException("It has more values than any call takes.", e);
        }
    }

    @Override
    public Optional<String> text(String name) {
        return member(name).map(value -> as(String.class, value, name, "a string"));
    }

    @Override
    public Optional<String> digits(String name) {
        return member(name)
                .map(value -> as(Number.class, value, name, "a number").toString());
    }

    @Override
    public List<String> texts(String name, String item) {
        return items(name)
                .map(value -> as(String.class, value, name, "an array of strings"))
                .toList();
    }

    @Override
    public List<Parameters> list(String name, String item) {
        return items(name)
                .<Parameters>map(value -> new JsonParameters(as(Map.class, value, name, "an array of objects")))
                .toList();
    }

    @Override
    public Map<String, String> textMap(String name, String item, String key, String value) {
        return pairs(name, each -> as(String.class, each, name, "an object of strings"));
    }

    @Override
    public Map<String, Parameters> map(String name, String item) {
        return pairs(name, each -> new JsonParameters(as(Map.class, each, name, "an object of objects")));
    }

    private <T> Map<String, T> pairs(String name, Function<@Nullable Object, T> value) {
        Map<?, ?> given = as(Map.class, member(name).orElse(Map.of()), name, "an object");
        Map<String, T> pairs = new TreeMap<>();
        given.forEach((key, each) -> pairs.put(String.valueOf(key), value.apply(each)));
        return pairs;
    }

    private Optional<Object> member(String name) {
        return Optional.ofNullable(members.get(name));
    }

    private Stream<?> items(String name) {
        List<?> items = as(List.class, member(name).orElse(List.of()), name, "an array");
        return items.stream();
    }

    private static <T> T as(Class<T> kind, @Nullable Object value, String name, String expected) {
        if (!kind.isInstance(value)) {
            throw AwsFault.invalid(name + " must be " + expected + ".");
        }
        return kind.cast(value);
    }
}

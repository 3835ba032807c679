package io.belfry.http.wire;

import io.belfry.model.internal.Json;
import io.belfry.web.internal.UrlEncoded;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters of SQS's JSON protocol. */
public record JsonParameters(Map<?, ?> members) implements Parameters {
    /** Far more than any SQS call needs. Parsed JSON can take thirty times its size. */
    private static final int MAX_BYTES = 64 << 10;

    public static Parameters parse(byte[] body) {
        if (body.length > MAX_BYTES) {
            throw new AwsFault(AwsError.TOO_LARGE, "The body of an SQS call may have " + MAX_BYTES + " bytes at most.");
        }
        String text = UrlEncoded.strictUtf8(body, 0, body.length)
                .orElseThrow(() -> AwsFault.invalid("The request holds text that is not UTF-8."));
        try {
            return new JsonParameters(
                    as(Map.class, text.isEmpty() ? Map.of() : Json.parse(text), "The body", "a JSON object"));
        } catch (IllegalArgumentException e) {
            throw AwsFault.invalid(String.valueOf(e.getMessage()));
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

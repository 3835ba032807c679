package io.belfry.web.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.model.internal.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A request's parameters. It is stricter than the container, since a misspelt {@code guarantee} that is passed over
 * loses events. Every fault is an {@link IllegalArgumentException}.
 */
public final class Query {

    private final Map<String, String> values = new HashMap<>();

    public Query(@Nullable String text, List<String> known) {
        UrlEncoded.forEach(Objects.requireNonNullElse(text, "").getBytes(UTF_8), (name, value) -> {
            if (!known.contains(name)) {
                throw new IllegalArgumentException("There is no parameter \"" + name + "\". "
                        + (known.isEmpty() ? "This path takes none." : "Use " + String.join(", ", known) + "."));
            }
            if (values.put(name, value) != null) {
                throw new IllegalArgumentException("The parameter " + name + " is given twice. Keep one.");
            }
        });
    }

    public Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name));
    }

    public <E extends Enum<E>> Optional<E> word(String name, Class<E> type) {
        return text(name).map(word -> Words.parse(type, name, word));
    }
}

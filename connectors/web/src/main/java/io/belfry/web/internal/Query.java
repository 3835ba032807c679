package io.belfry.web.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.model.internal.Words;
import java.net.URLDecoder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A request's parameters. It is stricter than the container, since a misspelt {@code guarantee} that is passed over
 * loses events. Every fault is an {@link IllegalArgumentException}.
 */
public final class Query {
    /** The JDK would take a sign for one of the digits. */
    private static final Pattern BARE_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

    private final Map<String, String> values = new HashMap<>();

    public Query(@Nullable String text, List<String> known) {
        for (String pair : Objects.requireNonNullElse(text, "").split("&", -1)) {
            if (pair.isEmpty()) {
                continue;
            }
            int sign = pair.indexOf('=');
            String name = decode(sign < 0 ? pair : pair.substring(0, sign));
            if (!known.contains(name)) {
                throw new IllegalArgumentException("There is no parameter \"" + name + "\". "
                        + (known.isEmpty() ? "This path takes none." : "Use " + String.join(", ", known) + "."));
            }
            if (values.put(name, sign < 0 ? "" : decode(pair.substring(sign + 1))) != null) {
                throw new IllegalArgumentException("The parameter " + name + " is given twice. Keep one.");
            }
        }
    }

    public Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name));
    }

    public <E extends Enum<E>> Optional<E> word(String name, Class<E> type) {
        return text(name).map(word -> Words.parse(type, name, word));
    }

    /** Goes through Latin-1 to get at the bytes: the JDK would put a replacement character for a wrong one. */
    private static String decode(String encoded) {
        try {
            if (BARE_PERCENT.matcher(encoded).find()) {
                throw new IllegalArgumentException("A % is not followed by two hex digits.");
            }
            String bytes = URLDecoder.decode(
                    new String(encoded.getBytes(UTF_8), StandardCharsets.ISO_8859_1), StandardCharsets.ISO_8859_1);
            return UTF_8.newDecoder()
                    .decode(StandardCharsets.ISO_8859_1.encode(bytes))
                    .toString();
        } catch (IllegalArgumentException | CharacterCodingException e) {
            throw new IllegalArgumentException("The query is not percent-encoded UTF-8. Write a % itself as %25.", e);
        }
    }
}

package io.belfry.http.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.belfry.web.internal.UrlEncoded;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Names and values in percent-encoding: a body of the Query protocol, or a URL's query.
 *
 * @param prefix what the names of one list item start with; empty for the whole form
 */
public record Form(NavigableMap<String, String> values, String prefix) implements Parameters {
    /** A batch of ten messages with ten attributes each has about 350. */
    private static final int MAX_PARAMETERS = 1000;

    private static final int MAX_INDEX_DIGITS = 9;

    /** Decodes in place, which spoils the array. */
    public static Form parse(byte[] form) {
        NavigableMap<String, String> values = new TreeMap<>();
        try {
            UrlEncoded.forEach(form, (name, value) -> {
                if (values.put(name, value) != null) {
                    throw new IllegalArgumentException("The parameter " + AwsFault.quote(name) + " appears twice.");
                }
                if (values.size() > MAX_PARAMETERS) {
                    throw new IllegalArgumentException("There are more than " + MAX_PARAMETERS + " parameters.");
                }
            });
        } catch (IllegalArgumentException e) {
            throw malformed(e);
        }
        return new Form(Collections.unmodifiableNavigableMap(values), "");
    }

    /** Reads a URL's query, which may be absent. */
    public static Form ofQuery(@Nullable String query) {
        return parse(query == null ? new byte[0] : query.getBytes(UTF_8));
    }

    /** Decodes a step of a URL's path, in which a plus is itself. */
    public static String pathStep(String encoded) {
        try {
            return UrlEncoded.pathStep(encoded);
        } catch (IllegalArgumentException e) {
            throw malformed(e);
        }
    }

    @Override
    public Optional<String> text(String name) {
        return Optional.ofNullable(values.get(prefix + name));
    }

    @Override
    public Optional<String> digits(String name) {
        return text(name);
    }

    @Override
    public List<String> texts(String name, String item) {
        return numbered(item).stream()
                .map(key -> Optional.ofNullable(values.get(key)).orElseThrow(() -> Parameters.missing(key)))
                .toList();
    }

    @Override
    public List<Parameters> list(String name, String item) {
        return numbered(item).stream()
                .<Parameters>map(key -> new Form(values, key + "."))
                .toList();
    }

    @Override
    public Map<String, String> textMap(String name, String item, String key, String value) {
        return pairs(item, key, entry -> entry.text(value).orElse(""));
    }

    @Override
    public Map<String, Parameters> map(String name, String item) {
        return pairs(item, "Name", entry -> new Form(values, entry.prefix + "Value."));
    }

    private <T> Map<String, T> pairs(String item, String key, Function<Form, T> value) {
        Map<String, T> pairs = new TreeMap<>();
        for (String each : numbered(item)) {
            Form entry = new Form(values, each + ".");
            if (pairs.put(entry.required(key), value.apply(entry)) != null) {
                throw AwsFault.invalid("The name " + AwsFault.quote(entry.required(key)) + " appears twice.");
            }
        }
        return pairs;
    }

    /** The full names of a list's items, in the order of their numbers, which may have gaps. */
    private Collection<String> numbered(String item) {
        String stem = prefix + item + ".";
        Map<Integer, String> items = new TreeMap<>();
        for (String key : values.subMap(stem, prefix + item + "/").keySet()) {
            int dot = key.indexOf('.', stem.length());
            String index = key.substring(stem.length(), dot < 0 ? key.length() : dot);
            if (!isIndex(index)) {
                throw new AwsFault(
                        AwsError.MALFORMED_QUERY, "The parameter " + AwsFault.quote(key) + " lacks its number.");
            }
            items.put(Integer.parseInt(index), stem + index);
        }
        return items.values();
    }

    private static boolean isIndex(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return text.length() == 1 || (text.length() > 1 && text.length() <= MAX_INDEX_DIGITS && text.charAt(0) != '0');
    }

    private static AwsFault malformed(IllegalArgumentException cause) {
        return new AwsFault(AwsError.MALFORMED_QUERY, String.valueOf(cause.getMessage()));
    }
}

package io.belfry.http.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Names and values in percent-encoding: a body of the Query protocol, or a URL's query. */
public final class Form implements Parameters {
    /** A batch of ten messages with ten attributes each has about 350. */
    private static final int MAX_PARAMETERS = 1000;

    private static final int MAX_INDEX_DIGITS = 9;

    private final NavigableMap<String, String> values;
    private final String prefix;

    private Form(NavigableMap<String, String> values, String prefix) {
        this.values = values;
        this.prefix = prefix;
    }

    /** Decodes in place, which spoils the array. */
    public static Form parse(byte[] form) {
        NavigableMap<String, String> values = new TreeMap<>();
        for (int start = 0, end; start < form.length; start = end + 1) {
            end = find(form, '&', start, form.length);
            if (end == start) {
                continue;
            }
            int equals = find(form, '=', start, end);
            String name = decode(form, start, equals, ' ');
            if (values.put(name, decode(form, Math.min(equals + 1, end), end, ' ')) != null) {
                throw new AwsFault(
                        AwsError.MALFORMED_QUERY, "The parameter " + AwsFault.quote(name) + " appears twice.");
            }
            if (values.size() > MAX_PARAMETERS) {
                throw new AwsFault(AwsError.MALFORMED_QUERY, "There are more than " + MAX_PARAMETERS + " parameters.");
            }
        }
        return new Form(values, "");
    }

    /** Reads a URL's query, which may be absent. */
    public static Form ofQuery(@Nullable String query) {
        return parse(query == null ? new byte[0] : query.getBytes(UTF_8));
    }

    /** Decodes a step of a URL's path, in which a plus is itself. */
    public static String pathStep(String encoded) {
        byte[] bytes = encoded.getBytes(UTF_8);
        return decode(bytes, 0, bytes.length, '+');
    }

    /** Every value, by its full name. */
    public Map<String, String> all() {
        return Collections.unmodifiableMap(values);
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

    private static int find(byte[] bytes, char wanted, int from, int to) {
        int at = from;
        while (at < to && bytes[at] != wanted) {
            at++;
        }
        return at;
    }

    private static String decode(byte[] bytes, int from, int to, char plus) {
        int end = from;
        for (int at = from; at < to; at++) {
            byte next = bytes[at];
            if (next == '%') {
                if (at + 2 >= to
                        || !HexFormat.isHexDigit(bytes[at + 1] & 0xFF)
                        || !HexFormat.isHexDigit(bytes[at + 2] & 0xFF)) {
                    throw new AwsFault(AwsError.MALFORMED_QUERY, "A percent sign is not followed by two hex digits.");
                }
                next = (byte) (HexFormat.fromHexDigit(bytes[at + 1]) * 16 + HexFormat.fromHexDigit(bytes[at + 2]));
                at += 2;
            } else if (next == '+') {
                next = (byte) plus;
            }
            bytes[end++] = next;
        }
        return Utf8.decode(bytes, from, end, AwsError.MALFORMED_QUERY);
    }
}

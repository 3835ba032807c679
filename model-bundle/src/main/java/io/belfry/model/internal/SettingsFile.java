package io.belfry.model.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What Karaf makes of a settings file, and what an operator is told about one. */
public final class SettingsFile {
    private static final String MARK = "\uFEFF";
    private static final String WITHOUT_MARK =
            "Karaf has misread the file, because of its byte order mark. Save it as UTF-8 without the mark.";
    private static final Pattern QUOTED = Pattern.compile("(?s)[A-Za-z]?[\\[(]?\\s*\".*\"[\\s,]*[\\])]?\\s*");

    /** A character of UTF-8 beyond ASCII, as Latin-1 reads it. */
    private static final Pattern MISREAD =
            Pattern.compile("[\\xC2-\\xDF][\\x80-\\xBF]|[\\xE0-\\xEF][\\x80-\\xBF]{2}|[\\xF0-\\xF4][\\x80-\\xBF]{3}");

    /** A no-break space, as from a web page, around a key, a value or a list's item. */
    private static final Pattern PASTED_SPACE = Pattern.compile("(?<=^|,) ?\\xA0\\h{0,9}|\\xA0\\h{0,9}(?=$|,)");

    /** What Config Admin, File Install, Karaf and Declarative Services add of their own. */
    private static final Pattern CONTAINER_KEY =
            Pattern.compile("(service|component|felix|osgi|org\\.apache\\.karaf|:).*|\\$\\d+\\.target");

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u2028\\u2029]");

    private SettingsFile() {}

    /**
     * The properties as the operator wrote them. Karaf reads a file as Latin-1, so it spells UTF-8 wrongly and takes a byte
     * order mark for a part of the first line. A list becomes its items, parted by commas.
     *
     * @throws IllegalArgumentException if they show UTF-16, or a mark that has made Karaf misread other lines
     */
    public static Map<String, @Nullable String> read(Map<String, ?> properties) {
        Map<String, @Nullable String> written = new HashMap<>();
        boolean marked = false;
        for (Map.Entry<String, ?> property : properties.entrySet()) {
            String key = decoded(property.getKey());
            Object value = property.getValue();
            String text = value == null ? null : decoded(textOf(value));
            SettingsReader.check(
                    key.indexOf(0) < 0, "The file is in UTF-16, which Karaf does not read. Save it as UTF-8.");
            if (!key.startsWith(MARK)) {
                written.put(key, text);
                continue;
            }
            marked = true;
            String name = key.substring(MARK.length());
            if (name.isEmpty()) {
                SettingsReader.check(text == null || text.matches("(?s)([#!].*)?"), WITHOUT_MARK);
            } else if (!name.startsWith("#") && !name.startsWith("!")) {
                // One that was set later, as on the console, has no mark.
                written.putIfAbsent(name, text);
            }
        }
        // Karaf takes the quotes off only if every line has them, and to it a marked comment is a line without.
        SettingsReader.check(
                !marked
                        || keys(written).isEmpty()
                        || !keys(written).stream()
                                .allMatch(key -> QUOTED.matcher(String.valueOf(written.get(key)))
                                        .matches()),
                WITHOUT_MARK);
        return written;
    }

    /** The keys that are the operator's own, in order. */
    public static List<String> keys(Map<String, ?> properties) {
        return properties.keySet().stream()
                .filter(key -> !CONTAINER_KEY.matcher(key).matches())
                .sorted()
                .toList();
    }

    /** The sentence for a key that is there, with null as its value. */
    public static String unreadable(String key) {
        return key + " has no value that Karaf can read, as happens to {...} among quoted values."
                + " Write every value of the file without quotes around it.";
    }

    /** One line for the log. */
    public static String refusal(String pid, IllegalArgumentException faults) {
        return "The settings of " + pid + " were refused, and none of them applied: "
                + CONTROL.matcher(String.valueOf(faults.getMessage())).replaceAll(" ");
    }

    private static String decoded(String text) {
        String read = MISREAD.matcher(text)
                .replaceAll(match -> new String(match.group().getBytes(ISO_8859_1), UTF_8));
        return PASTED_SPACE.matcher(read).replaceAll("");
    }

    private static String textOf(Object value) {
        if (value instanceof Object[] items) {
            return textOf(Arrays.asList(items));
        }
        if (value instanceof Collection<?> items) {
            return items.stream().map(String::valueOf).collect(Collectors.joining(","));
        }
        return value.toString();
    }
}

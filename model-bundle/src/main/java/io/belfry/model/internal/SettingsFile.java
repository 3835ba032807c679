package io.belfry.model.internal;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What Karaf makes of a settings file, and what an operator is told about one. */
public final class SettingsFile {
    /** UTF-8's byte order mark, as Latin-1 reads it. */
    private static final String MARK = "\u00EF\u00BB\u00BF";

    /** What Config Admin, File Install, Karaf and Declarative Services add of their own. */
    private static final Pattern CONTAINER_KEY =
            Pattern.compile("(service|component|felix|osgi|org\\.apache\\.karaf|:).*|\\$\\d+\\.target");

    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u2028\\u2029]");

    private SettingsFile() {}

    /**
     * The keys that the operator wrote, in order.
     *
     * @throws IllegalArgumentException if they show a byte order mark or UTF-16
     */
    public static List<String> keys(Map<String, ?> properties) {
        if (properties.keySet().stream()
                .anyMatch(key -> key.startsWith(MARK) || key.startsWith("\uFEFF") || key.indexOf(0) >= 0)) {
            throw new IllegalArgumentException(
                    "The file has a byte order mark or is in UTF-16, and Karaf reads neither."
                            + " Save it as UTF-8 without the mark.");
        }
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
}

package io.belfry.model.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads properties one by one and collects what is wrong, so that one message can name it all. */
public final class SettingsReader {
    private final Map<String, @Nullable String> properties;
    private final Set<String> known = new LinkedHashSet<>();
    private final List<String> errors = new ArrayList<>();

    public SettingsReader(Map<String, ?> properties) {
        this.properties = SettingsFile.read(properties);
    }

    /** Reads one setting. The parser's exception message completes the sentence "KEY is "VALUE", but ...". */
    public <T> T read(String key, T fallback, Function<String, T> parser) {
        return readUnquoted(key, fallback, text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                String why = String.valueOf(e.getMessage());
                throw new IllegalArgumentException(
                        key + " is \"" + text + "\", but " + why + (why.endsWith(".") ? "" : "."), e);
            }
        });
    }

    /** Like {@link #read}, for a setting that has no default. {@code standIn} lets the reading go on. */
    public <T> T require(String key, T standIn, Function<String, T> parser) {
        if (!has(key)) {
            refuse(key + " is missing.");
        }
        return read(key, standIn, parser);
    }

    /** The keys that the operator wrote, in order. */
    public List<String> keys() {
        return SettingsFile.keys(properties);
    }

    public boolean has(String key) {
        return properties.containsKey(key);
    }

    /** Notes a fault that concerns several settings, in a whole sentence. */
    public void refuse(String why) {
        errors.add(why);
    }

    /** Reads a setting that may hold a secret, so the error does not quote it. The parser's exception message is the whole sentence. */
    public <T> T readUnquoted(String key, T fallback, Function<String, T> parser) {
        known.add(key);
        String value = properties.get(key);
        if (value == null) {
            if (properties.containsKey(key)) {
                errors.add(SettingsFile.unreadable(key));
            }
            return fallback;
        }
        try {
            return parser.apply(value.strip());
        } catch (IllegalArgumentException e) {
            errors.add(String.valueOf(e.getMessage()));
            return fallback;
        }
    }

    public String name(String key, String fallback, Pattern form, String characters) {
        return read(key, fallback, text -> {
            check(
                    form.matcher(text).matches(),
                    "it must be 1 to 64 of " + characters + ", starting with a letter or digit");
            return text;
        });
    }

    public boolean flag(String key) {
        return read(key, false, text -> {
            check(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"), "it must be true or false");
            return Boolean.parseBoolean(text);
        });
    }

    public int number(String key, int fallback, int min, int max) {
        return read(key, fallback, text -> {
            long value = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
            check(value >= min && value <= max, "it must be a whole number from " + min + " to " + max);
            return (int) value;
        });
    }

    /** Throws if anything was wrong, or if a key was never asked for. */
    public void finish() {
        List<String> unknown =
                keys().stream().filter(key -> !known.contains(key)).toList();
        if (!unknown.isEmpty()) {
            errors.add("There is no setting \"" + String.join("\" or \"", unknown) + "\"; the settings are "
                    + String.join(", ", known) + ".");
        }
        check(errors.isEmpty(), String.join(" ", errors));
    }

    /**
     * A folder's name as an absolute path. Karaf keeps quotes and what follows a {@code #} as part of a value, so such a
     * name is taken only if that very folder is there.
     */
    public static Path path(Path base, String text) {
        check(
                Charset.forName(System.getProperty("native.encoding"))
                        .newEncoder()
                        .canEncode(text),
                "Karaf's locale cannot spell that. Start it with LANG=C.UTF-8");
        Path path = base.resolve(text).toAbsolutePath().normalize();
        check(
                !text.matches("(?s)[\"'].*|.*[\"']|.*\\s(#|;|//).*|#.*") || Files.isDirectory(path),
                "quotes and comments would become part of the folder's name. Write the name alone, and a comment on a line of its own");
        // Earlier releases kept their data under the name as Karaf misreads it.
        Path misread = base.resolve(new String(text.getBytes(UTF_8), ISO_8859_1))
                .toAbsolutePath()
                .normalize();
        return Files.notExists(path) && Files.isDirectory(misread) ? misread : path;
    }

    public static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}

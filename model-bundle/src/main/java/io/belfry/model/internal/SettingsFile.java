package io.belfry.model.internal;

import java.util.Set;

/** What Karaf makes of a settings file that an editor has saved in its own way. */
public final class SettingsFile {
    /** UTF-8's byte order mark, as Latin-1 reads it. */
    private static final String MARK = "\u00EF\u00BB\u00BF";

    private SettingsFile() {}

    /** Throws an {@link IllegalArgumentException} if the names show a byte order mark or UTF-16. */
    public static void checkEncoding(Set<String> names) {
        if (names.stream()
                .anyMatch(name -> name.startsWith(MARK) || name.startsWith("\uFEFF") || name.indexOf(0) >= 0)) {
            throw new IllegalArgumentException(
                    "The file has a byte order mark or is in UTF-16, and Karaf reads neither."
                            + " Save it as UTF-8 without the mark.");
        }
    }
}

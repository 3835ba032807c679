package io.belfry.model.filter;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The character classes that have names. Each is worked out from the JDK's Unicode tables on first use. */
final class NamedSets {
    /** Two letters for each value of {@link Character#getType}. */
    private static final String CATEGORIES = "CnLuLlLtLmLoMnMeMcNdNlNoZsZlZpCcCf--CoCsPdPsPePcPoSmScSkSoPiPf";
    /** Pairs of first and last characters. */
    private static final Map<String, String> POSIX = Map.ofEntries(
            Map.entry("alnum", "09AZaz"),
            Map.entry("alpha", "AZaz"),
            Map.entry("ascii", "\0\177"),
            Map.entry("blank", "\t\t  "),
            Map.entry("cntrl", "\0\037\177\177"),
            Map.entry("digit", "09"),
            Map.entry("graph", "!~"),
            Map.entry("lower", "az"),
            Map.entry("print", " ~"),
            Map.entry("punct", "!/:@[`{~"),
            Map.entry("space", "\t\r  "),
            Map.entry("upper", "AZ"),
            Map.entry("word", "09AZaz__"),
            Map.entry("xdigit", "09AFaf"));

    /** Bounded by the number of Unicode's categories and scripts. */
    private static final Map<Object, CharacterSet> KNOWN = new ConcurrentHashMap<>();

    private NamedSets() {}

    static CharacterSet digit() {
        return category("Nd");
    }

    static CharacterSet word() {
        return KNOWN.computeIfAbsent("word", key -> CharacterSet.where(c -> c == '_' || isIn("L", c) || isIn("N", c)));
    }

    static CharacterSet space() {
        return KNOWN.computeIfAbsent(
                "space",
                key -> CharacterSet.where(c -> Character.isWhitespace(c) || Character.isSpaceChar(c) || c == 0x85));
    }

    static @Nullable CharacterSet posix(String name) {
        String pairs = POSIX.get(name);
        if (pairs == null) {
            return null;
        }
        CharacterSet set = CharacterSet.NONE;
        for (int i = 0; i < pairs.length(); i += 2) {
            set = set.union(CharacterSet.range(pairs.charAt(i), pairs.charAt(i + 1)));
        }
        return set;
    }

    /** A general category or a script, as in {@code \p{Lu}} or {@code \p{Greek}}. */
    static @Nullable CharacterSet unicode(String name) {
        if (name.equals("Any")) {
            return CharacterSet.ALL;
        }
        if (name.matches("[A-Z][a-z]?") && CATEGORIES.contains(name)) {
            return category(name);
        }
        try {
            Character.UnicodeScript script = Character.UnicodeScript.forName(name);
            return KNOWN.computeIfAbsent(
                    script, key -> CharacterSet.where(c -> Character.UnicodeScript.of(c) == script));
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private static CharacterSet category(String name) {
        return KNOWN.computeIfAbsent(name, key -> CharacterSet.where(c -> isIn(name, c)));
    }

    private static boolean isIn(String category, int codePoint) {
        return CATEGORIES.startsWith(category, 2 * Character.getType(codePoint));
    }
}

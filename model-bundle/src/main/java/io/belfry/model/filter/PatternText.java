package io.belfry.model.filter;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A cursor over a pattern, which reads its characters, escapes and classes. */
final class PatternText {
    private static final Pattern CODE = Pattern.compile(
            "x\\{(\\p{XDigit}{1,6})}|x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|U00(\\p{XDigit}{6})|(0[0-7]{0,2}|[1-3][0-7]{2})");
    private static final Pattern UNICODE_CLASS = Pattern.compile("\\\\([pP])(?:\\{(\\^?)(\\w+)}|(\\w))");
    private static final Pattern PERL_CLASS = Pattern.compile("\\\\([dDsSwW])");
    private static final Pattern POSIX_CLASS = Pattern.compile("\\[:(\\^?)(\\w+):]");

    private final String source;
    private int at;

    PatternText(String source) {
        this.source = source;
    }

    int position() {
        return at;
    }

    boolean atEnd() {
        return at == source.length();
    }

    boolean sees(String text) {
        return source.startsWith(text, at);
    }

    boolean skip(String text) {
        boolean seen = sees(text);
        at += seen ? text.length() : 0;
        return seen;
    }

    /** Consumes what matches here, if anything does. */
    @Nullable
    Matcher take(Pattern syntax) {
        Matcher match = syntax.matcher(source).region(at, source.length());
        if (!match.lookingAt()) {
            return null;
        }
        at = match.end();
        return match;
    }

    int codePoint() {
        int c = source.codePointAt(at);
        at += Character.charCount(c);
        return c;
    }

    IllegalArgumentException error(int position, String cause) {
        return new IllegalArgumentException("at position " + (source.codePointCount(0, position) + 1) + ", " + cause);
    }

    /** One character, which may be written as an escape. */
    int character() {
        int start = at;
        if (!skip("\\")) {
            return codePoint();
        }
        if (atEnd()) {
            throw error(start, "nothing follows the backslash");
        }
        Matcher code = take(CODE);
        if (code != null) {
            int value = code.group(5) != null
                    ? Integer.parseInt(code.group(5), 8)
                    : Integer.parseInt(code.group().replaceAll("[xuU{}]", ""), 16);
            if (value > Character.MAX_CODE_POINT) {
                throw error(start, "the escape is beyond Unicode");
            }
            return value;
        }
        int c = codePoint();
        int control = "abfnrtv".indexOf(c);
        if (control >= 0) {
            return "\007\b\f\n\r\t\013".charAt(control);
        }
        if ((c >= '1' && c <= '9') || c == 'k') {
            throw error(start, "back-references are not supported");
        }
        if (c < 128 && Character.isLetter(c)) {
            throw error(start, "\\" + (char) c + " is not a known escape, or is incomplete");
        }
        return c;
    }

    /** A class such as {@code \d} or {@code \p{Greek}}, if one starts here. */
    @Nullable
    CharacterSet namedSet(boolean anyCase) {
        int start = at;
        Matcher perl = take(PERL_CLASS);
        if (perl != null) {
            char letter = perl.group(1).charAt(0);
            CharacterSet set = switch (Character.toLowerCase(letter)) {
                case 'd' -> NamedSets.digit();
                case 's' -> NamedSets.space();
                default -> NamedSets.word();
            };
            return Character.isUpperCase(letter) ? set.complement() : set;
        }
        Matcher unicode = take(UNICODE_CLASS);
        if (unicode == null) {
            return null;
        }
        String name = unicode.group(3) == null ? unicode.group(4) : unicode.group(3);
        boolean negated = unicode.group(1).equals("P") != "^".equals(unicode.group(2));
        return known(NamedSets.unicode(name), start, anyCase, negated);
    }

    private CharacterSet known(@Nullable CharacterSet set, int start, boolean anyCase, boolean negated) {
        if (set == null) {
            throw error(start, "there is no character class of that name");
        }
        CharacterSet cased = anyCase ? set.inAnyCase() : set;
        return negated ? cased.complement() : cased;
    }

    /** The rest of a class whose opening bracket was just read. */
    CharacterSet bracketed(boolean anyCase) {
        int opening = at - 1;
        boolean negated = skip("^");
        CharacterSet listed = CharacterSet.NONE;
        CharacterSet named = CharacterSet.NONE;
        do {
            int start = at;
            if (atEnd()) {
                throw error(opening, "the [ is never closed");
            }
            Matcher posix = take(POSIX_CLASS);
            CharacterSet set = posix == null
                    ? namedSet(anyCase)
                    : known(
                            NamedSets.posix(posix.group(2)),
                            start,
                            anyCase,
                            !posix.group(1).isEmpty());
            if (set != null) {
                named = named.union(set);
                continue;
            }
            int first = character();
            int last = !sees("-]") && skip("-") && !atEnd() ? character() : first;
            if (last < first) {
                throw error(start, "the range runs backwards");
            }
            listed = listed.union(CharacterSet.range(first, last));
        } while (!skip("]"));
        CharacterSet all = named.union(anyCase ? listed.inAnyCase() : listed);
        return negated ? all.complement() : all;
    }
}

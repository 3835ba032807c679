package io.belfry.model.filter;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a pattern to a test with the meaning of Python's {@code re.match}, in linear time.
 *
 * <p>RE2/J does the matching, but its classes and word boundaries are ASCII, and its case folding differs. So it
 * never sees the user's characters: pattern and text are both spelt in a small {@link Alphabet} first.
 */
public final class Patterns {
    /** RE2/J's parser takes time that is quadratic in this. */
    private static final int MAX_SPELT_LENGTH = 20_000;

    private Patterns() {}

    static Predicate<String> compile(String source) {
        Predicate<String> plain = plainText(source);
        return plain == null ? compile(source, Matcher::lookingAt) : plain;
    }

    /** Like Python's {@code re.fullmatch}. Throws an {@link IllegalArgumentException} that names the fault. */
    public static Predicate<String> compileWhole(String source) {
        return compile(source, Matcher::matches);
    }

    private static Predicate<String> compile(String source, Predicate<Matcher> test) {
        PatternParser parsed = PatternParser.parse(source);
        Alphabet alphabet = new Alphabet(parsed.sets(), parsed.hasWordBoundary(), parsed.hasLineAnchor());
        String spelt = parsed.spell(alphabet);
        if (spelt.length() > MAX_SPELT_LENGTH) {
            throw new IllegalArgumentException("it has too many different characters and classes");
        }
        try {
            Pattern pattern = Pattern.compile(spelt);
            return text -> test.test(pattern.matcher(alphabet.spell(text)));
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(e.getDescription(), e);
        }
    }

    /** Most patterns are a prefix or a whole word, and comparing strings is many times faster than any engine. */
    private static @Nullable Predicate<String> plainText(String source) {
        PatternPrefix opening = PatternPrefix.of(source);
        String prefix = opening.text();
        String line = prefix + "\n";
        return switch (opening.rest()) {
            case "", ".*" -> text -> text.startsWith(prefix);
            case "$" -> text -> text.equals(prefix) || text.equals(line);
            default -> null;
        };
    }
}

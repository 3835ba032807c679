package io.belfry.model.filter;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads a pattern's structure. It names the place of each error, which RE2/J does not, and works out how large the
 * pattern is with its counted repeats multiplied out, before anything of that size is built.
 */
final class PatternParser {
    private static final int MAX_REPEAT = 1000;
    /** Bounds the work per character of text, and the depth to which RE2/J recurses. */
    private static final int MAX_STEPS = 2500;

    private static final int MAX_NESTING = 50;

    private static final Pattern REPEAT = Pattern.compile("[*+?]|\\{(?:(\\d+)|(\\d*),(\\d*))}");
    private static final Pattern FLAGS = Pattern.compile("\\(\\?([imsuU]*)(?:-([imsU]+))?([:)])");
    private static final Pattern NAMED_GROUP = Pattern.compile("\\(\\?P?<\\w+>");
    private static final Pattern COMMENT = Pattern.compile("\\(\\?#[^)]*\\)");
    private static final Pattern LOOK_AROUND = Pattern.compile("\\(\\?<?[=!]");

    private final PatternText text;
    private final List<Function<Alphabet, String>> pieces = new ArrayList<>();
    private final Set<CharacterSet> sets = new LinkedHashSet<>();
    private String flags = "";
    private boolean quoting;
    private boolean wordBoundary;
    private boolean lineAnchor;

    private PatternParser(String source) {
        text = new PatternText(source);
    }

    static PatternParser parse(String source) {
        PatternParser parser = new PatternParser(source);
        parser.alternatives(0);
        if (!parser.text.atEnd()) {
            throw parser.text.error(parser.text.position(), "the ) closes no group");
        }
        return parser;
    }

    Set<CharacterSet> sets() {
        return sets;
    }

    boolean hasWordBoundary() {
        return wordBoundary;
    }

    boolean hasLineAnchor() {
        return lineAnchor;
    }

    /** The pattern in RE2's syntax. Its anchor lets the engine stop at the first mismatch. */
    String spell(Alphabet alphabet) {
        return pieces.stream().map(piece -> piece.apply(alphabet)).collect(Collectors.joining("", "\\A(?:", ")"));
    }

    /** Like the methods below, returns the number of steps in what it read. */
    private int alternatives(int nesting) {
        int steps = 0;
        while (!text.atEnd() && (quoting || !text.sees(")"))) {
            int start = text.position();
            if (!quoting && text.skip("|")) {
                steps += emit("|");
            } else if (!skipSilent()) {
                int atom = atom(nesting);
                quoting = quoting && !text.skip("\\E");
                steps += quoting ? atom : repeated(atom);
            }
            if (steps > MAX_STEPS) {
                throw text.error(
                        start,
                        "the pattern grows past " + MAX_STEPS
                                + " steps once its repeats are multiplied out; use * or + for a count");
            }
        }
        return Math.max(steps, 1);
    }

    /** Skips what matches nothing itself: a comment, or either end of a quotation. */
    private boolean skipSilent() {
        if (text.skip(quoting ? "\\E" : "\\Q")) {
            quoting = !quoting;
            return true;
        }
        return !quoting && text.take(COMMENT) != null;
    }

    private int repeated(int steps) {
        int start = text.position();
        Matcher repeat = steps == 0 ? null : text.take(REPEAT);
        if (repeat == null) {
            return steps;
        }
        // Lazy or greedy makes no difference to whether there is a match.
        text.skip("?");
        int after = text.position();
        if (text.take(REPEAT) != null) {
            throw text.error(after, "a repeat cannot be repeated or possessive; put it in a group");
        }
        if (!repeat.group().startsWith("{")) {
            return steps + emit(repeat.group());
        }
        boolean exact = repeat.group(1) != null;
        int min = count(repeat.group(exact ? 1 : 2), start);
        if (!exact && repeat.group(3).isEmpty()) {
            return steps * Math.max(min, 1) + emit("{" + min + ",}");
        }
        int max = exact ? min : count(repeat.group(3), start);
        if (max < min) {
            throw text.error(start, "the repeat's minimum is above its maximum");
        }
        emit("{" + min + "," + max + "}");
        return steps * Math.max(max, 1) + max - min;
    }

    private int count(String digits, int position) {
        if (digits.length() > 9 || (!digits.isEmpty() && Integer.parseInt(digits) > MAX_REPEAT)) {
            throw text.error(position, "a repeat counts to at most " + MAX_REPEAT);
        }
        return digits.isEmpty() ? 0 : Integer.parseInt(digits);
    }

    private int atom(int nesting) {
        int start = text.position();
        if (quoting) {
            return literal(text.codePoint());
        }
        if (text.take(REPEAT) != null) {
            throw text.error(start, "there is nothing to repeat (a pattern is a regular expression: any text is .*)");
        }
        if (text.sees("(")) {
            return group(nesting + 1);
        }
        if (text.skip("[")) {
            return emit(text.bracketed(has('i')));
        }
        if (text.skip(".")) {
            return emit(has('s') ? CharacterSet.ALL : CharacterSet.of('\n').complement());
        }
        if (assertion()) {
            return 1;
        }
        CharacterSet named = text.namedSet(has('i'));
        return named == null ? literal(text.character()) : emit(named);
    }

    private boolean assertion() {
        int start = text.position();
        if (has('m') && (text.sees("^") || text.sees("$"))) {
            lineAnchor = true;
            emit("(?m:" + (char) text.codePoint() + ")");
        } else if (text.skip("^") || text.skip("\\A")) {
            emit("\\A");
        } else if (text.skip("$")) {
            // Unless the pattern has line anchors, the only newline that the engine sees is a final one.
            pieces.add(alphabet -> lineAnchor ? "\\z" : "(?m:$)");
        } else if (text.skip("\\z") || text.skip("\\Z")) {
            emit("\\z");
        } else if (text.sees("\\b") || text.sees("\\B")) {
            wordBoundary = true;
            text.skip("\\");
            emit("\\" + (char) text.codePoint());
        }
        return text.position() > start;
    }

    private int group(int nesting) {
        int start = text.position();
        if (nesting > MAX_NESTING) {
            throw text.error(start, "groups are nested deeper than " + MAX_NESTING);
        }
        String outerFlags = flags;
        Matcher change = text.take(FLAGS);
        if (change != null) {
            flags += change.group(1);
            flags = change.group(2) == null ? flags : flags.replaceAll("[" + change.group(2) + "]", "");
            if (change.group(3).equals(")")) {
                return 0;
            }
        } else if (text.take(LOOK_AROUND) != null) {
            throw text.error(start, "look-around is not supported");
        } else if (text.sees("(?P=")) {
            throw text.error(start, "back-references are not supported");
        } else if (text.take(NAMED_GROUP) == null) {
            if (text.sees("(?")) {
                throw text.error(start, "this kind of group or flag is not supported; the flags are i, m and s");
            }
            text.skip("(");
        }
        emit("(?:");
        int steps = alternatives(nesting);
        if (!text.skip(")")) {
            throw text.error(start, "the ( is never closed");
        }
        emit(")");
        flags = outerFlags;
        return steps;
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    private int literal(int codePoint) {
        CharacterSet set = CharacterSet.of(codePoint);
        return emit(has('i') ? set.inAnyCase() : set);
    }

    private int emit(CharacterSet set) {
        sets.add(set);
        pieces.add(alphabet -> alphabet.classOf(set));
        return 1;
    }

    private int emit(String syntax) {
        pieces.add(alphabet -> syntax);
        return 1;
    }
}

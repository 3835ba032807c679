package io.belfry.model.filter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One symbol for each group of characters that a pattern cannot tell apart. The symbols are chosen so that RE2's
 * assertions mean what Python's do: a word character of any script becomes an ASCII one, for {@code \b}, and only a
 * final newline stays a newline, for {@code $}. Immutable.
 */
final class Alphabet {
    private static final String WORD_SYMBOLS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";
    /** Ideographs have no case and no meaning in a pattern. */
    private static final char FIRST_SYMBOL = 0x4E00;
    /** Added to every class and never in a text, so that no class is empty or looks like the two cases of one letter. */
    private static final char UNUSED = 1;

    private static final int ASCII = 128;

    private final boolean everyNewline;
    /** Where each run of characters with one symbol starts. */
    private final int[] starts;

    private final char[] symbols;
    private final char[] asciiSymbols = new char[ASCII];

    Alphabet(Collection<CharacterSet> used, boolean wordBoundaries, boolean everyNewline) {
        this.everyNewline = everyNewline;
        List<CharacterSet> sets = new ArrayList<>(List.of(CharacterSet.of('\n')));
        if (wordBoundaries) {
            sets.add(NamedSets.word());
        }
        sets.addAll(used);
        starts = IntStream.concat(IntStream.of(0), sets.stream().flatMapToInt(CharacterSet::edges))
                .distinct()
                .sorted()
                .toArray();
        symbols = new char[starts.length];
        Map<BitSet, Character> byMembership = new HashMap<>();
        int words = 0;
        for (int run = 0; run < starts.length; run++) {
            BitSet membership = new BitSet();
            for (int i = 0; i < sets.size(); i++) {
                membership.set(i, sets.get(i).contains(starts[run]));
            }
            Character symbol = byMembership.get(membership);
            if (symbol == null) {
                boolean word = wordBoundaries && membership.get(1);
                if (word && words == WORD_SYMBOLS.length()) {
                    throw new IllegalArgumentException(
                            "a pattern with \\b or \\B can tell at most " + words + " letters and digits apart");
                }
                symbol = word ? WORD_SYMBOLS.charAt(words++) : (char) (FIRST_SYMBOL + byMembership.size());
                byMembership.put(membership, symbol);
            }
            symbols[run] = symbol;
        }
        for (int c = 0; c < ASCII; c++) {
            asciiSymbols[c] = symbolOf(c);
        }
    }

    private char symbolOf(int codePoint) {
        int found = Arrays.binarySearch(starts, codePoint);
        return symbols[found >= 0 ? found : -found - 2];
    }

    /** The set as a class in RE2's syntax. */
    String classOf(CharacterSet set) {
        BitSet members = new BitSet();
        members.set(UNUSED);
        members.set('\n', set.contains('\n'));
        for (int run = 0; run < starts.length; run++) {
            if (set.contains(starts[run])) {
                members.set(symbols[run]);
            }
        }
        StringBuilder text = new StringBuilder("[");
        int first = members.nextSetBit(0);
        while (first >= 0) {
            int end = members.nextClearBit(first);
            text.append((char) first);
            if (end - first > 1) {
                text.append('-').append((char) (end - 1));
            }
            first = members.nextSetBit(end);
        }
        return text.append(']').toString();
    }

    CharSequence spell(String text) {
        char[] spelt = new char[text.length()];
        int length = 0;
        int at = 0;
        while (at < text.length()) {
            int c = text.codePointAt(at);
            at += Character.charCount(c);
            if (c == '\n' && (everyNewline || at == text.length())) {
                spelt[length++] = '\n';
            } else {
                spelt[length++] = c < ASCII ? asciiSymbols[c] : symbolOf(c);
            }
        }
        return new String(spelt, 0, length);
    }
}

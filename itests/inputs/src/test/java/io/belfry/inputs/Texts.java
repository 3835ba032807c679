package io.belfry.inputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Inputs that are text. */
public final class Texts {
    private Texts() {}

    public static List<byte[]> seeds(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
    }

    /** Cuts an input at its first line ends into exactly so many parts. */
    public static List<String> lines(byte[] input, int count) {
        List<String> lines = new ArrayList<>(List.of(new String(input, UTF_8).split("\n", count)));
        lines.addAll(Collections.nCopies(count - lines.size(), ""));
        return lines;
    }

    /** Holds an exception to be a refusal in Belfry's words, and not a library's complaint that has slipped through. */
    public static boolean refused(Exception refusal) {
        boolean own = refusal.getStackTrace().length == 0
                || refusal.getStackTrace()[0].getClassName().startsWith("io.belfry.");
        if (!own || refusal.getMessage() == null || refusal.getMessage().isBlank()) {
            throw new AssertionError("This is no refusal of Belfry's.", refusal);
        }
        return false;
    }
}

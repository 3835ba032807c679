package io.belfry.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The words of a command line that have not been used yet. */
public final class Arguments {
    /** The command line itself is wrong. */
    public static final class Misuse extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Misuse(String message) {
            super(message);
        }
    }

    private final List<String> words;

    public Arguments(List<String> words) {
        this.words = new ArrayList<>(words);
    }

    public static int number(String what, String text, int least, int most) {
        int number = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1;
        if (number < least || number > most) {
            throw new Misuse(what + " must be a number from " + least + " to " + most + ", but is \"" + text + "\".");
        }
        return number;
    }

    boolean isEmpty() {
        return words.isEmpty();
    }

    String take(String what) {
        if (words.isEmpty()) {
            throw new Misuse("Something is missing at the end: " + what + ".");
        }
        return words.remove(0);
    }

    /** Takes {@code 2} or {@code node-2}. */
    int node() {
        return number("A node", take("a node's number").replaceFirst("^node-", ""), 1, LocalCluster.MAX_NODES);
    }

    public boolean flag(String name) {
        return words.remove(name);
    }

    /** Takes {@code --name value} or {@code --name=value}. */
    public Optional<String> option(String name) {
        for (int i = 0; i < words.size(); i++) {
            if (words.get(i).startsWith(name + "=")) {
                return Optional.of(words.remove(i).substring(name.length() + 1));
            }
            if (words.get(i).equals(name)) {
                words.remove(i);
                if (i == words.size()) {
                    throw new Misuse(name + " needs a value.");
                }
                return Optional.of(words.remove(i));
            }
        }
        return Optional.empty();
    }

    public void end() {
        if (!words.isEmpty()) {
            throw new Misuse("\"" + words.get(0) + "\" is not expected here.");
        }
    }
}

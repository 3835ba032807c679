package io.belfry.model.filter;

/** The plain text that a pattern starts with, and what follows it. */
record PatternPrefix(String text, String rest) {
    private static final String SPECIAL = "\\.^$*+?()[]{}|";

    static PatternPrefix of(String source) {
        StringBuilder literal = new StringBuilder();
        int at = source.startsWith("^") ? 1 : 0;
        while (at < source.length()) {
            char c = source.charAt(at);
            if (c == '\\' && at + 1 < source.length() && isPunctuation(source.charAt(at + 1))) {
                c = source.charAt(++at);
            } else if (SPECIAL.indexOf(c) >= 0 || Character.isSurrogate(c)) {
                break;
            }
            literal.append(c);
            at++;
        }
        return new PatternPrefix(literal.toString(), source.substring(at));
    }

    /** Whether the pattern matches just the text, which a line feed may follow. */
    boolean isWhole() {
        return rest.equals("$");
    }

    /** What everything that the pattern matches starts with. */
    String certain() {
        if (text.isEmpty() || rest.contains("|") || rest.contains("(?") || rest.startsWith("\\Q")) {
            return "";
        }
        boolean lastIsOptional = !rest.isEmpty() && "*?{".indexOf(rest.charAt(0)) >= 0;
        return lastIsOptional ? text.substring(0, text.length() - 1) : text;
    }

    private static boolean isPunctuation(char c) {
        return c >= ' ' && c < 127 && !Character.isLetterOrDigit(c);
    }
}

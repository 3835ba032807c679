package io.belfry.mdsal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A path as RESTCONF writes it, in which a list's key may be {@code *}, or be left out to mean the same. */
record DataPattern(List<Step> steps) {
    private static final String NAME = "[A-Za-z_][A-Za-z0-9_.-]*";
    private static final Pattern STEP = Pattern.compile("(?:(" + NAME + "):)?(" + NAME + ")(?:=(.*))?");
    private static final Pattern BAD_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");
    /** What a path starts with when it is copied from a request. */
    private static final Pattern URL_START = Pattern.compile("^(https?://[^/]+)?/?(rests|restconf)/data/");

    /**
     * One node of the path.
     *
     * @param keys as they were written, with their escapes
     */
    record Step(String module, String name, List<String> keys) {
        boolean admits(List<String> values) {
            for (int i = 0; i < keys.size(); i++) {
                if (!keys.get(i).equals("*") && !decode(keys.get(i)).equals(values.get(i))) {
                    return false;
                }
            }
            return true;
        }
    }

    static DataPattern parse(String text) {
        if (text.contains("?")) {
            throw new IllegalArgumentException(
                    "A path has no query. Name the store in the rule's store, and write a ? in a key as %3F.");
        }
        List<Step> steps = new ArrayList<>();
        String module = null;
        for (String part :
                URL_START.matcher(text).replaceFirst("").replaceAll("^/|/$", "").split("/", -1)) {
            Matcher step = STEP.matcher(part);
            if (!step.matches()) {
                throw new IllegalArgumentException(
                        "\"" + part + "\" is neither module:name nor list=key, as in"
                                + " /network-topology:network-topology/topology=topology-netconf/node=*. Write a / in a key as %2F.");
            }
            module = step.group(1) == null ? module : step.group(1);
            if (module == null) {
                throw new IllegalArgumentException(
                        "The first node needs its module, as in module:" + step.group(2) + ".");
            }
            List<String> keys =
                    step.group(3) == null ? List.of() : List.of(step.group(3).split(",", -1));
            keys.forEach(DataPattern::check);
            steps.add(new Step(module, step.group(2), keys));
        }
        return new DataPattern(List.copyOf(steps));
    }

    private static void check(String key) {
        if (key.isEmpty() || (!key.equals("*") && Stream.of("*", " ", "#").anyMatch(key::contains))) {
            throw new IllegalArgumentException("The key \"" + key
                    + "\" is neither * nor a whole value. Write a * in a value as %2A, a space as %20 and a # as %23.");
        }
        var unused = decode(key);
    }

    /** Karaf reads a settings file as Latin-1, so any other letter would arrive garbled, and match nothing. */
    static String decode(String key) {
        if (!US_ASCII.newEncoder().canEncode(key)) {
            throw new IllegalArgumentException(
                    "It has a character beyond ASCII, perhaps an invisible one. Escape its UTF-8 with percent signs, as in a URL.");
        }
        if (BAD_ESCAPE.matcher(key).find()) {
            throw new IllegalArgumentException(
                    "It has a percent sign without two hexadecimal digits. Write that sign itself as %25.");
        }
        return URLDecoder.decode(key.replace("+", "%2B"), UTF_8);
    }
}

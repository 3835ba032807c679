package io.belfry.model.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A topic or a queue, as people paste it: a name, an ARN, or a queue's URL. */
public final class PastedName {
    private static final Pattern ARN = Pattern.compile("arn:[^:]*:(?:sns|sqs):[^:]*:[^:]*:([^:]+)");
    private static final Pattern URL = Pattern.compile("[^?#]*/([^/?#]+)/?(?:[?#].*)?");

    private PastedName() {}

    /** Returns the name, which is not checked. Any other text comes back without the space around it. */
    public static String in(String pasted) {
        String text = pasted.strip();
        Matcher parts = (text.startsWith("arn:") ? ARN : URL).matcher(text);
        return parts.matches() ? parts.group(1) : text;
    }
}

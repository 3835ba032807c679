package io.belfry.testkit.internal.history;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The topics of a run, one for each way in and out. */
public enum TestTopic {
    /** Read only at the very end, so that its parts grow old. */
    VAULT,
    /** Pushed to and consumed. */
    JOBS,
    /** Fed by a binding to at-least-once notifications. */
    ALARMS,
    /** Fed by a bucket, with a record for each commit. */
    CHANGES,
    /** Pushed to an HTTP endpoint. */
    HOOKS,
    /** Fed with the dead letters of the topic {@link #SPOILED}. */
    LETTERS;

    /** The topic whose entries are received once, and never deleted. */
    public static final String SPOILED = "spoiled";

    private static final Pattern BODY = Pattern.compile("[a-z]+~([0-9]{1,18})~[0-9a-z]*~");

    /** Its name in the cluster. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The body of a message. Any change to it can be detected, and it needs no escaping in JSON. */
    public String body(long message) {
        String token = Long.toString(message, Character.MAX_RADIX);
        return word() + "~" + message + "~" + token.repeat(Math.floorMod(token.hashCode(), 40)) + "~";
    }

    /** The message whose intact body is in the text. */
    public OptionalLong messageIn(String text) {
        Matcher found = BODY.matcher(text);
        if (!found.find()) {
            return OptionalLong.empty();
        }
        long message = Long.parseLong(found.group(1));
        return found.group().equals(body(message)) ? OptionalLong.of(message) : OptionalLong.empty();
    }
}

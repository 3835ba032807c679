package io.belfry.dispatcher.internal.flow;

/**
 * How an at-least-once copy ended.
 *
 * @param instances how many listeners heard it, which for a forwarded copy need not be one
 * @param detail the cause of a failure, for the receipt's message
 */
public record Outcome(Kind kind, int instances, String detail) {
    public static final Outcome HEARD = new Outcome(Kind.HEARD, 1, "");
    public static final Outcome GONE = new Outcome(Kind.GONE, 0, "");

    public enum Kind {
        HEARD,
        /** The instance closed or its member went, so another may be chosen. */
        GONE,
        FAILED,
        UNENCODABLE,
        /** A forwarding member's own deadline passed. */
        UNKNOWN
    }

    public static Outcome failed(String detail) {
        return new Outcome(Kind.FAILED, 0, detail);
    }
}

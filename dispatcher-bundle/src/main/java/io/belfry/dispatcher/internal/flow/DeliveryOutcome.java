package io.belfry.dispatcher.internal.flow;

/**
 * How an at-least-once copy ended.
 *
 * @param instances how many listeners heard it, which for a forwarded copy need not be one
 * @param detail the cause of a failure, for the receipt's message
 */
public record DeliveryOutcome(Kind kind, int instances, String detail) {
    public static final DeliveryOutcome HEARD = new DeliveryOutcome(Kind.HEARD, 1, "");
    public static final DeliveryOutcome GONE = new DeliveryOutcome(Kind.GONE, 0, "");

    /** The instance is still there, and cannot take the copy now. */
    public static final DeliveryOutcome DECLINED = new DeliveryOutcome(Kind.GONE, 0, "declined");

    public enum Kind {
        HEARD,
        /** The instance closed or its member went, so another may be chosen. */
        GONE,
        FAILED,
        UNENCODABLE,
        /** A forwarding member's own deadline passed. */
        UNKNOWN
    }

    public static DeliveryOutcome failed(String detail) {
        return new DeliveryOutcome(Kind.FAILED, 0, detail);
    }
}

package io.belfry.dispatcher.internal.flow;

/** Tells the publisher how one at-least-once copy ended. Safe for any thread, and neither method blocks. */
public interface AckHandle {
    /** False once the receipt is settled, so that the copy need not be sent. */
    boolean isWanted();

    /** Called once, when the copy has ended. */
    void settle(DeliveryOutcome outcome);
}

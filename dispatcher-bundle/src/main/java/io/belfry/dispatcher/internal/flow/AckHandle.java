package io.belfry.dispatcher.internal.flow;

/** The publisher's hold on one at-least-once copy. Safe for any thread, and neither method blocks. */
public interface AckHandle {
    /** False once the receipt is settled, so that the copy need not be sent. */
    boolean isWanted();

    /** Called once, when the copy has ended. */
    void settle(DeliveryOutcome outcome);
}

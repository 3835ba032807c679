package io.belfry.dispatcher.internal.wire;

/**
 * What one end of a link has received. Every frame carries the latest.
 *
 * @param position how far the other end's frames have come, lost ones included
 * @param nextSegment the first at-least-once segment that is missing
 * @param firstHeld the first segment that is held behind a gap, or zero
 */
public record Ack(long position, long nextSegment, long firstHeld) {
    public static final Ack NOTHING = new Ack(0, 1, 0);
}

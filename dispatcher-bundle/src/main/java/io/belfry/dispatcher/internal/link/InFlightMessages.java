package io.belfry.dispatcher.internal.link;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Counts the messages on the wire. Small ones that resemble each other take so few bytes that the window alone would let
 * a long line form where nothing can overtake. For the link's dispatcher task.
 */
final class InFlightMessages {
    private static final int MAX_MESSAGES = 12_288;
    private static final int ASK_STEP = MAX_MESSAGES / 4;

    /** The position at which a frame ends, and the total of messages sent up to there. */
    private record Mark(long position, long messages) {}

    /** One for each frame in the window. */
    private final Deque<Mark> marks = new ArrayDeque<>();

    private long sent;
    private long arrived;
    private long asked;

    boolean isFull(long acknowledged) {
        while (!marks.isEmpty() && marks.element().position() <= acknowledged) {
            arrived = marks.remove().messages();
        }
        return sent - arrived >= MAX_MESSAGES;
    }

    /** Records a frame, and returns whether it should ask for an acknowledgement, since its bytes may be too few to trigger one. */
    boolean add(long endPosition, long messagesInAll) {
        sent = messagesInAll;
        marks.add(new Mark(endPosition, sent));
        boolean due = sent - asked >= ASK_STEP;
        asked = due ? sent : asked;
        return due;
    }
}

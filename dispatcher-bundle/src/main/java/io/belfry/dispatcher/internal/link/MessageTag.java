package io.belfry.dispatcher.internal.link;

/**
 * The number that leads each message on a link. A receiver skips a message whose tag it does not know, and whatever
 * follows the fields that it knows, so later releases can add both.
 */
final class MessageTag {
    static final int CONTROL = 1;
    static final int ENVELOPE = 2;
    static final int TALLY = 3;
    static final int GRANT = 4;
    static final int LOAD = 5;
    static final int RELIABLE_ENVELOPE = 6;
    static final int CONFIRMATION = 7;
    static final int RETIREMENT = 8;
    static final int PRESSURE = 9;

    private MessageTag() {}
}

package io.belfry.mdsal;

/** The one list of what the bridge counts for each type. */
public enum BridgeCounter {
    /** Notifications that Belfry has accepted or, if they are at-least-once, confirmed. */
    SENT,
    /** Notifications that could not be encoded, or whose receipt failed. */
    UNSENT,
    /** Copies of those sent that found a queue full or a member unreachable. */
    DROPPED,
    /** Events handed to MD-SAL. */
    REPUBLISHED,
    /** Events left alone, because MD-SAL had delivered them where they were published. */
    ALREADY_HEARD,
    /** Events whose type no model here defines. */
    NO_MODEL,
    /** Events that do not fit their schema. */
    MISFIT,
    /** Events that this member was chosen for as its last listener left, or that MD-SAL did not deliver. */
    UNDELIVERED,
    /** Events that Belfry dropped on their way here. */
    MISSED,
    /** Times that a rule's subscribers were told of a gap, and then the present state. */
    GAPS,
    /** Changes that went without their data. */
    TRUNCATED
}

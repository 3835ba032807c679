package io.belfry.impl.gossip;

import java.util.List;

/**
 * How far this member's registry can be trusted to name all who want an event.
 *
 * @param cause what the registry lacks, in a sentence; empty if nothing
 * @param unmet the members that a majority has not seen since it started, and so takes for stopped
 * @param deputy the member whose bindings stand in for this one's, or empty
 */
public record Coverage(State state, String cause, List<String> unmet, String deputy) {
    public static final Coverage COMPLETE = new Coverage(State.COMPLETE, "", List.of(), "");

    public enum State {
        COMPLETE,
        /** What it lacks should come soon, so at-least-once events wait. */
        AWAITED,
        /** That has not come within the absence limit. Such events go to those who are known, and their receipts fail. */
        INCOMPLETE
    }
}

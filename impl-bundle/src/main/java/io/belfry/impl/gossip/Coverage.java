package io.belfry.impl.gossip;

import java.util.List;

/**
 * How far this member's registry can be trusted to name all who want an event.
 *
 * @param cause what the registry lacks, in a sentence; empty if nothing
 * @param unmet the members not seen since this one started, which it takes for stopped because it reaches a majority
 * @param deputy the member whose topic bindings get this member's events while it lacks its own, or empty
 * @param bindingsEpoch changes whenever other bindings get this member's events, its own or a deputy's; 0 while none do
 * @param meeting whether it still waits to meet members, whose instances may own keys
 */
public record Coverage(
        State state, String cause, List<String> unmet, String deputy, long bindingsEpoch, boolean meeting) {
    public static final Coverage COMPLETE = new Coverage(State.COMPLETE, "", List.of(), "", 0, false);

    public enum State {
        COMPLETE,
        /** What it lacks should come soon, so at-least-once events wait. */
        AWAITED,
        /** That has not come within the absence limit. Such events go to those who are known, and their receipts fail. */
        INCOMPLETE
    }
}

package io.belfry.testkit.internal.history;

/** Keys and their owners. An instance goes by the id of its {@link Joined}, and an event by that of its {@link Issue}. */
public sealed interface OwnerFact extends Fact {
    /** An instance is about to subscribe. */
    record Joined(long instance, String policy) implements OwnerFact {}

    /** Its registration has been closed. */
    record Left(long instance) implements OwnerFact {}

    /**
     * An instance is told of a change, of which activation is the gain of every key.
     *
     * @param lost a bit for each key
     */
    record Told(long instance, int lost, int gained, long token) implements OwnerFact {}

    /** An event for the group under a policy is about to be published. */
    record Issue(long id, String policy, int key, boolean reliable) implements OwnerFact, Fact.Call {}

    /** Its receipt is delivered. Any other is {@link Fact.Undone}. */
    record Confirmed(long id) implements OwnerFact, Fact.Answer {}

    /** An instance is about to claim a key, or to release it. For whoever reads the history of a finding, as is the next. */
    record Claiming(long instance, int key, boolean claims) implements OwnerFact {}

    /** The client's member has gone on with a handover without somebody, so often in all. */
    record PassedOver(long times) implements OwnerFact {}

    record Handled(long instance, long event) implements OwnerFact {}

    /** A commit that demanded a fencing token has succeeded. */
    record Fenced(long token, long revision) implements OwnerFact {}

    /** The client's member has reached this broker before, and does not now. */
    record Apart(String broker) implements OwnerFact {}

    /** The client's member does not reach this member now, which may not be running. */
    record Unmet(String member) implements OwnerFact {}
}

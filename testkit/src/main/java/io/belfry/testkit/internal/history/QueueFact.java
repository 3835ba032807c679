package io.belfry.testkit.internal.history;

/** Topics. A message goes by the id of the operation that made it, and an entry by the id that the topic gave it. */
public sealed interface QueueFact extends Fact {
    record Enqueue(long id, TestTopic topic) implements QueueFact, Fact.Call {}

    record Lease(long id, TestTopic topic, long nanos) implements QueueFact, Fact.Call {}

    /** One entry of a lease's answer. */
    record Got(long lease, String entry, long message, int receives) implements QueueFact {}

    /** The entry is about to be trimmed, with the marker from its receive number {@code receives}. */
    record Trim(long id, TestTopic topic, String entry, int receives) implements QueueFact, Fact.Call {}

    record Trimmed(long id, boolean deleted) implements QueueFact, Fact.Answer {}

    /** The endpoint is about to confirm a pushed entry. */
    record Posted(String entry, long message) implements QueueFact {}

    /**
     * A topic's account.
     *
     * @param held visible or leased
     * @param discarded expired, dropped or dead-lettered
     */
    record Totals(TestTopic topic, long pushed, long held, long deleted, long discarded) implements QueueFact {}

    /**
     * The oldest entries of {@link TestTopic#VAULT}, as this replica's own parts have them.
     *
     * @param trouble the damage that the replica has found there, or empty
     */
    record Inspected(int entries, int digest, String trouble) implements QueueFact {}
}

package io.belfry.testkit.internal.history;

import java.util.List;

/** The lives of clients and nodes, and what was done to them. */
public sealed interface RunFact extends Fact {
    /**
     * A client's first fact.
     *
     * @param broker its member's name and incarnation
     * @param bornAfter a moment at which that broker did not exist yet
     */
    record Started(String broker, long bornAfter) implements RunFact {}

    /** The client's bundle stops, and the broker closes its subscriptions from here on. */
    record Stopping() implements RunFact {}

    /** The node is about to be stopped or killed. */
    record Ending(String host) implements RunFact {}

    /**
     * The client's node as it sees itself, noted at each change.
     *
     * @param trouble why its replica is stopped, or empty
     * @param clockHours how far its wall clock is off
     */
    record Standing(boolean leads, boolean ready, String trouble, long clockHours) implements RunFact {}

    /** The client saw something that no promise allows. */
    record Surprise(String what) implements RunFact {}

    /** A fault begins. */
    record Struck(String fault, List<String> hosts, String how) implements RunFact {}

    /** The fault's cause is gone. */
    record Healed(String fault) implements RunFact {}

    /** The client has no operation under way, and has noted all of its node's figures since the given moment. */
    record Surveyed(long since) implements RunFact {}

    /** The cluster was at rest, and every check held. */
    record Rested() implements RunFact {}

    /** What the client's JVM holds after a full collection. */
    record Weighed(long heapBytes, long threads, long files, long classLoaders) implements RunFact {}
}

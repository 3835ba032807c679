package io.belfry.testkit.internal.history;

import io.belfry.api.Guarantee;
import io.belfry.api.Priority;
import java.util.List;
import java.util.Map;

/** Notifications. An instance goes by the id of its {@link Subscribe}, and an event by that of its {@link Publish}. */
public sealed interface SignalFact extends Fact {
    record Subscribe(long id, String group, boolean evenKeysOnly) implements SignalFact, Fact.Call {}

    /** The broker's own id for the instance. */
    record Registered(long instance, String subscription) implements SignalFact {}

    /** The registration has spread, at least to the brokers that were reachable both before and after. */
    record Spread(long id, List<String> reached) implements SignalFact, Fact.Answer {}

    record Closing(long instance) implements SignalFact {}

    record Closed(long instance) implements SignalFact {}

    /**
     * An event is about to be published.
     *
     * @param content a digest of all that a listener should see of it
     * @param chosenAgain how often this broker had chosen anew before
     */
    record Publish(long id, boolean up, int key, Priority priority, Guarantee guarantee, int content, long chosenAgain)
            implements SignalFact, Fact.Call {}

    /**
     * Its receipt has completed.
     *
     * @param reached the brokers that were reachable both before and after it was routed
     * @param blamed the subscriptions that did not confirm
     * @param missed the subscriptions, members and groups that a receipt which succeeded says it has not reached
     */
    record Settled(
            long id,
            CallOutcome outcome,
            String eventId,
            int chosen,
            long chosenAgain,
            List<String> reached,
            List<String> blamed,
            List<String> missed,
            String why)
            implements SignalFact, Fact.Answer {}

    /** The event may have waited for a handover at its publisher, so that its owner was chosen later. */
    record Held(long event) implements SignalFact {}

    /** A listener is about to return from an event. */
    record Heard(long instance, long event, int content, String eventId) implements SignalFact {}

    record Missed(long instance, long count) implements SignalFact {}

    /** A broker's counters by their words, and the subscriptions to signals that it knows. */
    record Counted(Map<String, Long> counters, List<String> known) implements SignalFact {}

    record Accounted(long instance, long delivered, long dropped, long backlog) implements SignalFact {}
}

package io.belfry.api;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/** A listener's subscription. Events still queued when it closes are counted as dropped. Safe for any thread. */
@ProviderType
public interface ListenerRegistration extends Registration {
    /**
     * The subscription's id, unique in the cluster. A {@link ModelListener} has a subscription for each method, and
     * this is the first one's.
     */
    String id();

    /** The name of its group. */
    String group();

    /**
     * Completes when every reachable member knows the subscription: what is published after that reaches it. It fails
     * if the broker stops first. Dependent actions run on the caller's thread or one of Belfry's callback threads.
     */
    CompletionStage<Void> spread();

    /**
     * Takes a key for this instance, whose policy is {@link Selectors#owner}. The latest claim wins, and the instance
     * that had the key is told. A claim lasts until it is released or outbid, or the registration ends.
     *
     * @param key 1 to 256 bytes of UTF-8. It matches that string in an event, and the number or boolean whose
     * plainest form it is, such as {@code 1000} or {@code 1.5}.
     * @return a stage that completes as that of {@link #spread} does, once every reachable member knows the claim
     * @throws IllegalArgumentException if the key is empty or too long
     * @throws IllegalStateException if the policy is another, the registration has ended, or the cluster has as many
     *     claims as it may
     */
    default CompletionStage<Void> claim(String key) {
        return claim(List.of(key));
    }

    /** Like {@link #claim(String)}, for all of the keys or, if it throws, for none. */
    CompletionStage<Void> claim(Collection<String> keys);

    /** Gives up a claim, if this instance has it. Events of the key then wait for the next claim. */
    default CompletionStage<Void> release(String key) {
        return release(List.of(key));
    }

    /** Like {@link #release(String)}, for several keys. */
    CompletionStage<Void> release(Collection<String> keys);

    /**
     * Changes the policy and the filter in one step. Each event is judged by either the old or the new ones, and what is queued
     * or on its way is still heard, so none is lost or repeated. The instance keeps its age, and under the same {@code owner}
     * policy its claims, but gets a new {@link #id}.
     *
     * @return a stage that completes as that of {@link #spread} does
     * @throws IllegalArgumentException if {@link SubscriptionBuilder} would refuse them
     * @throws IllegalStateException if the registration has ended, or is not that of one plain listener: it is durable or
     *     asynchronous, hears data changes or handovers, or either policy is custom or {@code exclusive}
     */
    default CompletionStage<Void> change(Selector selector, NotificationFilter filter) {
        throw new IllegalStateException("This listener's policy cannot be changed. Close it, and listen anew.");
    }

    /**
     * Closes it for good. After {@link #close} a sharing group that has lost its last instance is waited for, since an
     * update of its bundle may be under way. After this it has ended at once, and nothing more is kept for it, unless it is {@linkplain SubscriptionBuilder#durable durable}.
     */
    void unsubscribe();
}

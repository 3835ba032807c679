package io.belfry.api;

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
     * Closes it for good. After {@link #close} a sharing group that has lost its last instance is waited for, since an
     * update of its bundle may be under way. After this it has ended at once, and nothing more is kept for it.
     */
    void unsubscribe();
}

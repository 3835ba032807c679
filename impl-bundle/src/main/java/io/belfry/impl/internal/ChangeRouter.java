package io.belfry.impl.internal;

import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.Notification;
import io.belfry.api.Selector;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Subscriptions to data changes, which no notification matches, and delivery to them. Safe for any thread, and no method blocks. */
@ProviderType
public interface ChangeRouter {
    /** A group of such subscriptions. Its topic stands where others have a type. */
    record Audience(String group, String topic) {}

    /**
     * What a subscription is made of.
     *
     * @param group null for the default name, which is made of the bundle and the listener's class
     * @param capacity zero for the broker's setting
     * @param resolver turns what was sent into what the listener and a custom selector get. It may wait briefly, and
     *     may throw {@link Declined}.
     * @param concurrency zero for the default
     * @param call returns the stage of an asynchronous listener, or null
     */
    record Applicant<T extends Notification>(
            String bundle,
            @Nullable String group,
            String topic,
            Selector selector,
            int capacity,
            boolean async,
            int concurrency,
            Object listener,
            OwnerListeners owners,
            Function<Notification, T> resolver,
            Function<T, @Nullable CompletionStage<?>> call) {}

    /** One instance on this member. */
    @ProviderType
    interface Seat extends ListenerRegistration {
        int capacity();

        /** How many bytes the events in its queue may keep now. */
        long maxBytes();

        /**
         * For a singleton or exclusive instance: zero unless it is active now. Under {@code exclusive} it is the fencing token.
         * A change moves {@link #changes}, or is about to.
         */
        long activeTerm();

        /** Queues an event for this instance, without credit: the caller bounds how many are not done. The listener is called with it until it returns. */
        void deliver(Notification event, Runnable whenDone);
    }

    /** This member cannot take an event now, so another instance should. */
    final class Declined extends RuntimeException {
        public Declined() {
            super(null, null, false, false);
        }
    }

    /** A number that changes whenever a subscription or a member comes or goes. */
    long changes();

    <T extends Notification> Seat seat(Applicant<T> applicant);

    /** The console word of the policy that a group follows; nothing if it has no instance. */
    Optional<String> policyOf(Audience audience);

    /**
     * Sends at least once to the instances that the group's policy chooses, however long their listeners take. Under {@code by-key}, the
     * key is the payload's field {@code key}.
     *
     * @param whenSettled told whether the group has had it, or else it must be sent again. It must not block.
     */
    void hand(Audience audience, JsonNotification event, Consumer<Boolean> whenSettled);
}

package io.belfry.impl.internal;

import io.belfry.api.Event;
import io.belfry.api.JsonNotification;
import io.belfry.api.ListenerRegistration;
import io.belfry.api.Notification;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Registration;
import io.belfry.api.Selector;
import io.belfry.model.internal.MemoryAccounts;
import io.belfry.spi.ClusterPlan;
import io.belfry.spi.MemberAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What the broker lends to storage, as an OSGi service: subscriptions that no notification matches, delivery to
 * them, and taps on notifications. Safe for any thread, and no method blocks.
 */
@ProviderType
public interface Router extends MemoryAccounts {
    /** The highest level of the shard's log that this release can follow. */
    int LEVEL = 2;

    /** What this member has of the topics' bindings, which are its {@link Tap}s. */
    enum Bindings {
        /** It runs no topics. */
        NONE,
        /** Its replica has yet to catch up, so it lacks them. */
        MISSING,
        /** It has those that it knew when its replica was last ready. */
        STALE,
        CURRENT
    }

    /**
     * What a member tells the others of its storage.
     *
     * @param level its release's {@link #LEVEL}
     * @param hasBindings whether its bindings are {@link Bindings#CURRENT}, so that others may send to them
     * @param memoryFull whether the old trees that its listeners cannot let go of leave no room for more data
     */
    record Status(int level, boolean hasBindings, boolean diskNearlyFull, boolean memoryFull) {}

    /** A group of such subscriptions. Its topic stands where others have a type. */
    record Audience(String group, String topic) {}

    /**
     * The broker's settings that name the members.
     *
     * @param plan absent if the list leaves this member out
     */
    record Membership(String clusterName, String memberName, List<MemberAddress> members, Optional<ClusterPlan> plan) {}

    /**
     * What a subscription is made of.
     *
     * @param group null for the default name, which is made of the bundle and the listener's class
     * @param capacity zero for the broker's setting
     * @param resolver turns what was sent into what the listener and a custom selector get. It may wait briefly, and
     *     may throw {@link Declined}.
     */
    record Applicant<T extends Notification>(
            String bundle,
            @Nullable String group,
            String topic,
            Selector selector,
            int capacity,
            Object listener,
            Function<Notification, T> resolver,
            Consumer<T> call) {}

    /** One instance on this member. */
    @ProviderType
    interface Seat extends ListenerRegistration {
        int capacity();

        /** How many bytes the events in its queue may keep now. */
        long maxBytes();

        /** Whether no reachable instance of its group is older. */
        boolean isOldest();

        /** Queues an event for this instance, without credit: the caller bounds how many are not done. The listener is called with it until it returns. */
        void deliver(Notification event, Runnable whenDone);
    }

    /** This member cannot take an event now, so another instance should. */
    final class Declined extends RuntimeException {
        public Declined() {
            super(null, null, false, false);
        }
    }

    /** Bindings: subscriptions under the policy {@code local} that share one queue, and so keep a publisher's order among them. */
    @ProviderType
    interface Tap {
        /**
         * Subscribes. An event is confirmed, and its room free again, when the taker's stage completes; if that fails, it
         * is counted as dropped. The taker is called by one thread at a time, and may block.
         */
        Registration add(
                String group, String type, NotificationFilter filter, Function<Event<?>, CompletionStage<?>> taker);
    }

    /** Fails a taker's stage when the event may have been taken all the same. */
    final class Unconfirmed extends RuntimeException {
        public Unconfirmed(String message) {
            super(message, null, false, false);
        }
    }

    Membership membership();

    Tap tap();

    /** Call it before the taps of {@link Bindings#MISSING} bindings are closed, and after the others' are added. */
    void report(Bindings bindings);

    void reportDisk(boolean nearlyFull);

    void reportMemory(boolean full);

    /** The status of each reachable member, this one included. */
    Map<String, Status> statuses();

    /** Throws an {@link IllegalArgumentException} unless a tap can subscribe to this type. */
    void checkType(String type);

    /** For each reachable member, this one included, whether it has a subscription to a type in this group. */
    Map<String, Boolean> presence(String group, String type);

    /** A number that changes whenever a subscription or a member comes or goes. */
    long changes();

    /** Where applications' stages are completed. */
    Executor callbacks();

    <T extends Notification> Seat seat(Applicant<T> applicant);

    /** The console word of the policy that a group follows; nothing if it has no instance. */
    Optional<String> policyOf(Audience audience);

    /**
     * Sends at least once to those whom the group's policy chooses, however long their listeners take. Under
     * {@code by-key}, the key is the payload's member {@code key}.
     *
     * @param whenSettled told whether the group has had it, or else it must be sent again. It must not block.
     */
    void hand(Audience audience, JsonNotification event, Consumer<Boolean> whenSettled);
}

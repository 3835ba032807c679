package io.belfry.impl.internal;

import io.belfry.api.Event;
import io.belfry.api.NotificationFilter;
import io.belfry.api.Registration;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.osgi.annotation.versioning.ProviderType;

/** The subscriptions by which topics get the events that they are bound to. Safe for any thread, and no method blocks. */
@ProviderType
public interface BindingRouter {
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

    Tap tap();

    /** Reports the bindings' state. Report {@link Bindings#MISSING} before closing the taps, and other states after adding them. */
    void report(Bindings bindings);

    /** Has this member's at-least-once events wait, until the result is closed, for a binding that is about to come. */
    Registration holdEvents();

    /** Throws an {@link IllegalArgumentException} unless a tap can subscribe to this type. */
    void checkType(String type);

    /** For each reachable member, this one included, whether it has a subscription to a type in this group. */
    Map<String, Boolean> presence(String group, String type);
}

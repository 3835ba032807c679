package io.belfry.impl.internal;

import io.belfry.api.NotificationFilter;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The topics that keep durable groups' events, which storage has. Safe for any thread, and no method blocks. */
@ProviderType
public interface DurableStore {
    /** How many entries one instance's member relays at once. */
    int RELAYED = 256;

    /**
     * What a group's topic keeps.
     *
     * @param types the first is the group's, and the others are its sealed descendants
     * @param keyPointer as the topics' attribute has it, or empty if the events need no order
     */
    record Group(String bundle, String name, List<String> types, NotificationFilter filter, String keyPointer) {}

    /** Takes a stored event to the instance that the group's policy chooses, on any member. The stage completes when that has handled it. */
    interface Relay {
        CompletionStage<?> hand(String line, String className);
    }

    /** Why a relay has failed, in words that quote nothing of the event. */
    final class RelayException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public RelayException(String message) {
            super(message, null, false, false);
        }
    }

    /** The broker's side. */
    @ProviderType
    interface Groups {
        /** Takes storage's topics as it starts, and null as it stops. */
        void use(@Nullable DurableStore store);

        /** Whether a durable group has an instance that this member can reach. */
        boolean hasInstance(String name, String type);
    }

    /** One instance's part in the reading of its group's topic. */
    @ProviderType
    interface Reading {
        /** Completes once every reachable member appends the group's events, or fails with what keeps them from it. It is tried again even then. */
        CompletionStage<Void> declared();

        void end();
    }

    /**
     * Declares the group's topic, and relays its entries: those of one key one after the other, whichever member has them.
     *
     * @throws IllegalArgumentException if the topic is known to keep another order than the group needs
     */
    Reading read(Group group, Relay relay);
}

package io.belfry.api.admin;

import org.osgi.annotation.versioning.ProviderType;

/** What one member sends to another. The totals start again when either restarts, or is long away. Immutable. */
@ProviderType
public interface LinkView {
    /** The name of the receiving member. */
    String to();

    /** How many events it has sent, each once however many subscriptions there get it. */
    long events();

    /** The encoded size of those events. */
    long bytes();

    /** How many copies wait to be sent. */
    long queued();
}

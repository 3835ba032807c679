package io.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/** One instance of a group, as a {@link Selector} sees it. Safe for any thread. */
@ProviderType
public interface InstanceLocator {
    /** The subscription's id, unique in the cluster. */
    String id();

    /** The name of the member that it runs on. */
    String member();

    /** Whether it runs on the member that is running the selector. */
    boolean isLocal();

    /** How many events it has yet to finish. For an instance on another member this is a recent estimate. */
    long backlog();
}

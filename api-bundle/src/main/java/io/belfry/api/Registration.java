package io.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/** Something registered with the broker. It also ends when the bundle that made it stops. Safe for any thread. */
@ProviderType
public interface Registration extends AutoCloseable {
    /**
     * Ends it. Once this returns no new call of the listener starts. It waits up to two seconds for a call or a stage that is under way, unless that call is the one closing. Closing again does nothing.
     */
    @Override
    void close();
}

package io.belfry.spi;

import java.util.List;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * How a provider talks to the broker. Its methods run no application code, return quickly and may be called from any
 * thread, also before {@link DistributedPubSubProxy#open} has returned. Calls after the session's close are ignored.
 */
@ProviderType
public interface ProxyListener {
    /** Gives the names of all other members that are reachable now. These calls must not overlap. */
    void onReachable(Set<String> members);

    /**
     * Hands over a frame. Calls for one member must not overlap.
     *
     * @param frame never changed afterwards, so the broker may keep it
     */
    void onFrame(String member, byte[] frame);

    /** Replaces the list of what needs an operator, one sentence each. The broker logs and shows them. */
    void onProblems(List<String> problems);
}

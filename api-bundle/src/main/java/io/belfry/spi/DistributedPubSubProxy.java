package io.belfry.spi;

import java.io.IOException;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A way for members to reach each other, registered as an OSGi service. It tells which members are reachable, and
 * carries opaque frames to one member, in order, possibly losing some. The broker builds every policy and guarantee on
 * top of that. Of several providers, the one with the highest service ranking is used.
 *
 * <p>The broker has at most one session open, and closes it before the service goes away.
 */
@ConsumerType
public interface DistributedPubSubProxy {
    /** The provider's name for the console, such as {@code akka}. */
    String name();

    /**
     * Whether, given {@link ClusterPlan#keys}, it talks only to members that have them, and encrypts all the way to
     * each. If not, the broker seals every frame itself, and counts only the members that prove to have the keys.
     */
    default boolean securesFrames() {
        return false;
    }

    /**
     * Opens this member's port and starts to look for the others, without waiting for them. From then on the session
     * finds its way back into one cluster by itself, after any partition or order of restarts. Called on a thread of
     * the broker's that may block.
     *
     * @throws IOException if it cannot start, having released all that it took. The message is shown to the operator,
     *     and the broker tries again later.
     */
    ProxySession open(ClusterPlan plan, ProxyListener listener) throws IOException;
}

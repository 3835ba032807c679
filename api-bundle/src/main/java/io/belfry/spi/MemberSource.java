package io.belfry.spi;

import java.net.InetSocketAddress;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * The members of a cluster that the container already belongs to, for a broker whose setting {@code members} is empty. Register
 * it as an OSGi service once they are known, and another in its place when they change. While an installed bundle declares this
 * service and has yet to register it, the broker confirms nothing and opens no storage.
 */
@ConsumerType
public interface MemberSource {
    /** This member's name. */
    String self();

    /** Each member's host and base port, by its name. With fewer than two, the broker goes by its settings. */
    Map<String, InetSocketAddress> members();
}

package io.belfry.spi;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** The cluster as this member's settings describe it. Immutable. */
@ProviderType
public interface ClusterPlan {
    /** The cluster's name: 1 to 64 letters, digits, {@code -} and {@code _}, starting with a letter or digit. */
    String clusterName();

    /** This member. */
    MemberAddress self();

    /** All listed members, this one included, in the order of the setting. */
    List<MemberAddress> members();

    /**
     * Whether the operator has set {@code insecure.network}, and so allows traffic without protection to leave the
     * loopback interface. A provider that connects to a server asks this; one that opens a port calls
     * {@link #unsecuredBindAddress}.
     */
    boolean insecureNetwork();

    /**
     * Resolves this member's host to the address that a port without authentication may be opened on.
     *
     * @throws IOException if it does not resolve, or is not a loopback address and the insecure setting is off
     */
    InetAddress unsecuredBindAddress() throws IOException;
}

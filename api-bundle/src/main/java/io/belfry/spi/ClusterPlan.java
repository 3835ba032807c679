package io.belfry.spi;

import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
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

    /**
     * Like {@link #unsecuredBindAddress}, but with {@link #keys} any address will do. It is for a port that the keys make
     * safe: one that demands a member's certificate, or that takes nothing but the frames, which the broker seals.
     */
    default InetAddress bindAddress() throws IOException {
        return unsecuredBindAddress();
    }

    /**
     * The keys that the operator has set, if any.
     *
     * @throws IOException if they are set and cannot be used. Nothing may then be sent in the clear instead.
     */
    default Optional<ClusterKeys> keys() throws IOException {
        return Optional.empty();
    }
}

package io.belfry.spi;

import javax.net.ssl.SSLContext;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509ExtendedTrustManager;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What this member needs for mutual TLS with the others. A peer is trusted if one of the cluster's authorities signed
 * its certificate, whatever its host. When the keys change, the broker closes the session and opens another. Safe for
 * any thread.
 */
@ProviderType
public interface ClusterKeys {
    /** Presents this member's certificate, as a client or as a server. */
    X509ExtendedKeyManager keyManager();

    /** Accepts the cluster's members. The broker counts and shows what it refuses. */
    X509ExtendedTrustManager trustManager();

    /** A context made of those two. A server must still demand the client's certificate. */
    SSLContext tlsContext();
}

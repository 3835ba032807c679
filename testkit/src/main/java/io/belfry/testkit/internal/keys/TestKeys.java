package io.belfry.testkit.internal.keys;

import io.belfry.impl.keys.CertificateIssuer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** A folder of keys for a cluster called {@code belfry}, made as the console makes it. */
public record TestKeys(Path folder) {
    /** Makes keys that last for a year. */
    public static TestKeys create(Path folder, String... members) throws IOException, InterruptedException {
        new CertificateIssuer(folder, Instant.now(), List.of()).create("belfry", List.of(members), 365);
        return new TestKeys(folder);
    }

    /** What that member's setting {@code keys} names. */
    public Path of(String member) {
        return folder.resolve("members").resolve(member);
    }

    /** Whether a port on loopback keeps a connection from a client with that member's certificate. */
    public boolean isLetIn(String member, int port) throws IOException, GeneralSecurityException {
        char[] password = Files.readString(of(member).resolve("https.password")).toCharArray();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(of(member).resolve("https.p12").toFile(), password), password);
        return !isHungUpOn(keys.getKeyManagers(), port, Duration.ofMillis(500));
    }

    /** Whether it ends a connection from a client that trusts the cluster, but has no certificate. */
    public boolean isStrangerTurnedAway(int port) throws IOException, GeneralSecurityException {
        return isHungUpOn(null, port, Duration.ofSeconds(30));
    }

    private boolean isHungUpOn(KeyManager @Nullable [] keys, int port, Duration patience)
            throws IOException, GeneralSecurityException {
        KeyStore anchors = KeyStore.getInstance("PKCS12");
        anchors.load(null, null);
        try (InputStream in = Files.newInputStream(folder.resolve("trust.pem"))) {
            anchors.setCertificateEntry(
                    "authority", CertificateFactory.getInstance("X.509").generateCertificate(in));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(anchors);
        SSLContext context = SSLContext.getInstance("TLSv1.3");
        context.init(keys, trust.getTrustManagers(), null);
        try (SSLSocket socket =
                (SSLSocket) context.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setApplicationProtocols(new String[] {"h2"});
            socket.setSSLParameters(parameters);
            socket.setSoTimeout(30_000);
            try {
                socket.startHandshake();
                socket.setSoTimeout((int) patience.toMillis());
                return socket.getInputStream().read() < 0;
            } catch (SocketTimeoutException e) {
                return false;
            } catch (SSLException | SocketException e) {
                return true;
            }
        }
    }
}

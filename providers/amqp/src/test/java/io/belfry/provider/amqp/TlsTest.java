package io.belfry.provider.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.security.KeyStore;
import java.util.UUID;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A relay ends TLS in front of the broker, with a certificate for the name localhost only. */
class TlsTest {
    private static SSLContext original;
    private static SSLContext trusting;

    @RegisterExtension
    final AmqpNodes nodes = new AmqpNodes();

    @BeforeAll
    static void makeCertificate(@TempDir Path folder) throws Exception {
        String password = UUID.randomUUID().toString();
        Path file = folder.resolve("broker.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=broker",
                        "-ext",
                        "san=dns:localhost",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        password)
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, password.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        trusting = SSLContext.getInstance("TLS");
        trusting.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        original = SSLContext.getDefault();
    }

    @AfterEach
    void restoreTrust() {
        SSLContext.setDefault(original);
    }

    @Test
    void aTrustedCertificateForTheHostCarriesFrames() throws Exception {
        SSLContext.setDefault(trusting);
        AmqpNode a = nodes.start("a", behindTls("localhost"));
        AmqpNode b = nodes.start("b");
        a.awaitReachable("b");

        a.send("b", "sealed");

        b.awaitFrame("a: sealed");
    }

    @Test
    void aCertificateThatTheJvmDoesNotTrustIsRefused() throws Exception {
        nodes.start("a", behindTls("localhost")).awaitProblem("certificate", "trust store");
    }

    @Test
    void aTrustedCertificateForAnotherHostIsRefused() throws Exception {
        SSLContext.setDefault(trusting);

        nodes.start("a", behindTls("127.0.0.1")).awaitProblem("certificate", "not for 127.0.0.1");
    }

    private String behindTls(String host) throws Exception {
        return "amqps://" + host + ":"
                + nodes.relay(trusting.getServerSocketFactory()).port() + "/" + TestBroker.USER;
    }
}

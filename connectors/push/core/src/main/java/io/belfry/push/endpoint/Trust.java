package io.belfry.push.endpoint;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** Which certificates an endpoint may show. The file is read for each connection, so a renewed one needs no restart. */
record Trust(boolean verify, Optional<String> caLocation) {
    private static final int MAX_FILE_BYTES = 1 << 20;

    /** One error for every fault, since a remote caller names the file and must learn nothing about it. */
    private static IllegalArgumentException unusable() {
        return new IllegalArgumentException(
                "ca-location must name a file of PEM certificates, of at most 1 MiB, that every member can read.");
    }

    void checkFile() {
        caLocation.ifPresent(Trust::read);
    }

    SSLSocket shakeHands(Socket connected, EndpointHost host, int port) throws IOException {
        SSLSocket socket = (SSLSocket) context().getSocketFactory().createSocket(connected, host.bare(), port, true);
        if (verify) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
        }
        socket.startHandshake();
        return socket;
    }

    private SSLContext context() throws IOException {
        try {
            if (verify && caLocation.isEmpty()) {
                return SSLContext.getDefault();
            }
            TrustManager[] managers = {new Unverified()};
            if (verify) {
                TrustManagerFactory factory =
                        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
                factory.init(read(caLocation.orElseThrow()));
                managers = factory.getTrustManagers();
            }
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, managers, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IOException("The JVM cannot start TLS", e);
        }
    }

    private static KeyStore read(String location) {
        try {
            Path file = Path.of(location);
            // A pipe or a file of /proc, which has no size, could block its reader.
            if (!Files.isRegularFile(file) || Files.size(file) == 0 || Files.size(file) > MAX_FILE_BYTES) {
                throw unusable();
            }
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            try (InputStream in = Files.newInputStream(file)) {
                for (Certificate certificate :
                        CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                    store.setCertificateEntry("ca-" + store.size(), certificate);
                }
            }
            if (store.size() == 0) {
                throw unusable();
            }
            return store;
        } catch (IOException | GeneralSecurityException | InvalidPathException e) {
            throw unusable();
        }
    }

    /** What {@code verify-ssl=false} asks for. */
    private static final class Unverified implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw new CertificateException("A pusher has no clients.");
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}

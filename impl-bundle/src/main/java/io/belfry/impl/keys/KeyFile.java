package io.belfry.impl.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** The blocks of a PEM file, each kind in the file's order. */
record KeyFile(List<PrivateKey> privateKeys, List<X509Certificate> certificates, List<SecretKey> secrets) {
    static final int SECRET_BYTES = 32;

    private static final int MAX_BYTES = 64 << 10;
    private static final String PRIVATE_KEY = "PRIVATE KEY";
    private static final String CERTIFICATE = "CERTIFICATE";
    private static final String SECRET = "BELFRY CLUSTER KEY";
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]{1,40})-----([^-]*+)(-----END \\1-----)?");

    static SecretKey secret(byte[] bytes) {
        return new SecretKeySpec(bytes, "HmacSHA256");
    }

    /** Reads a key file. As with {@link #parse}, an exception's message is a clause such as "there is no such file". */
    static String textOf(Path file) throws IOException {
        try {
            // Opening a pipe could block for good.
            if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
                throw new IOException("it is not a regular file");
            }
            try (InputStream in = Files.newInputStream(file)) {
                byte[] bytes = in.readNBytes(MAX_BYTES + 1);
                if (bytes.length > MAX_BYTES) {
                    throw new IOException("it has more than " + MAX_BYTES + " bytes");
                }
                return new String(bytes, ISO_8859_1);
            }
        } catch (NoSuchFileException e) {
            throw new IOException("there is no such file", e);
        } catch (AccessDeniedException e) {
            throw new IOException("this node's user may not read it", e);
        }
    }

    static KeyFile parse(String text) throws IOException {
        List<PrivateKey> privateKeys = new ArrayList<>();
        List<X509Certificate> certificates = new ArrayList<>();
        List<SecretKey> secrets = new ArrayList<>();
        Matcher block = BLOCK.matcher(text);
        while (block.find()) {
            String label = block.group(1);
            if (block.group(3) == null) {
                throw new IOException("its " + label + " is cut off");
            }
            try {
                byte[] bytes = Base64.getDecoder().decode(block.group(2).replaceAll("\\s", ""));
                switch (label) {
                    case PRIVATE_KEY ->
                        privateKeys.add(KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(bytes)));
                    case CERTIFICATE ->
                        certificates.add((X509Certificate) CertificateFactory.getInstance("X.509")
                                .generateCertificate(new ByteArrayInputStream(bytes)));
                    case SECRET -> {
                        if (bytes.length != SECRET_BYTES) {
                            throw new IOException("its " + label + " is damaged");
                        }
                        secrets.add(secret(bytes));
                    }
                    default -> throw new IOException("it holds a " + label + ", which this release does not know");
                }
            } catch (GeneralSecurityException | IllegalArgumentException e) {
                throw new IOException("its " + label + " is damaged", e);
            }
        }
        return new KeyFile(List.copyOf(privateKeys), List.copyOf(certificates), List.copyOf(secrets));
    }

    byte[] encode() throws GeneralSecurityException {
        StringBuilder text = new StringBuilder();
        privateKeys.forEach(key -> text.append(block(PRIVATE_KEY, key.getEncoded())));
        for (X509Certificate certificate : certificates) {
            text.append(block(CERTIFICATE, certificate.getEncoded()));
        }
        secrets.forEach(secret -> text.append(block(SECRET, secret.getEncoded())));
        return text.toString().getBytes(ISO_8859_1);
    }

    private static String block(String label, byte[] bytes) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    @Override
    public String toString() {
        return "keys";
    }
}

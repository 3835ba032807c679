package io.belfry.impl.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes certificates with the JDK's keytool, since the JDK has no API that signs one. */
final class Keytool {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int PATIENCE_SECONDS = 120;
    private static final String PASSWORD_VARIABLE = "BELFRY_KEYTOOL_PASSWORD";
    private static final DateTimeFormatter START =
            DateTimeFormatter.ofPattern("uuuu/MM/dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final String FIXED_WORDS = "-J-Duser.timezone=UTC -J-XX:TieredStopAtLevel=1 -J-Xmx64m -genkeypair"
            + " -alias new -keyalg EC -groupname secp256r1 -sigalg SHA256withECDSA -storetype PKCS12 -storepass:env "
            + PASSWORD_VARIABLE;

    private Keytool() {}

    static byte[] random(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static String randomHex(int bytes) {
        return HexFormat.of().formatHex(random(bytes));
    }

    /** It is valid from a day ago, for the clocks that lag. */
    static Credential authority(String cluster, Instant now, int days)
            throws IOException, GeneralSecurityException, InterruptedException {
        return generate(
                new Subject("authority-" + randomHex(4), cluster),
                now.minus(Duration.ofDays(1)),
                days + 1,
                List.of("-ext", "bc:c=ca:true,pathlen:0", "-ext", "ku:c=keyCertSign"),
                null);
    }

    /** It is valid for as long as its authority. */
    static Credential member(Applicant member, Credential authority)
            throws IOException, GeneralSecurityException, InterruptedException {
        List<String> options = new ArrayList<>(
                List.of("-signer", "signer", "-ext", "ku:c=digitalSignature", "-ext", "eku=serverAuth,clientAuth"));
        if (!member.hosts().isEmpty()) {
            options.addAll(List.of("-ext", "san=" + member.alternativeNames()));
        }
        Instant begins = authority.certificate().getNotBefore().toInstant();
        Instant ends = authority.certificate().getNotAfter().toInstant();
        return generate(
                new Subject(member.name(), authority.subject().cluster()),
                begins,
                Duration.between(begins, ends).toDays(),
                options,
                authority);
    }

    /** The keys pass through a private temporary folder, under a password that is on no disk and no command line. */
    private static Credential generate(
            Subject subject, Instant begins, long days, List<String> options, @Nullable Credential signer)
            throws IOException, GeneralSecurityException, InterruptedException {
        String password = randomHex(16);
        Path folder = Files.createTempDirectory("belfry-keys");
        Path store = folder.resolve("store.p12");
        Path output = folder.resolve("output");
        try {
            if (signer != null) {
                Files.write(store, signer.pkcs12("signer", password));
            }
            List<String> command = new ArrayList<>();
            command.add(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
            command.addAll(List.of(FIXED_WORDS.split(" ")));
            command.addAll(List.of("-keystore", store.toString(), "-dname", subject.distinguishedName()));
            command.addAll(List.of("-startdate", START.format(begins), "-validity", Long.toString(days)));
            command.addAll(options);
            run(command, password, output);
            KeyStore made = KeyStore.getInstance(store.toFile(), password.toCharArray());
            return new Credential((PrivateKey) made.getKey("new", password.toCharArray()), (X509Certificate)
                    made.getCertificate("new"));
        } finally {
            Files.deleteIfExists(store);
            Files.deleteIfExists(output);
            Files.delete(folder);
        }
    }

    private static void run(List<String> command, String password, Path output)
            throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().put(PASSWORD_VARIABLE, password);
        // They may hold the node's own agent or debug port.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"));
        Process keytool;
        try {
            keytool = builder.start();
        } catch (IOException e) {
            throw new IOException(
                    "Making keys needs " + command.get(0) + ", which does not start. Use a node on a whole JDK.", e);
        }
        try {
            keytool.getOutputStream().close();
            if (!keytool.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                throw new IOException("keytool did not end within " + PATIENCE_SECONDS + " s.");
            }
            if (keytool.exitValue() != 0) {
                String said = new String(Files.readAllBytes(output), UTF_8);
                throw new IOException("keytool failed: " + said.strip().replaceAll("\\s+", " "));
            }
        } finally {
            keytool.destroyForcibly();
        }
    }
}

package io.belfry.shell.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.shell.TestConsole;
import io.belfry.testkit.internal.world.RealWorld;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeysTest {
    @TempDir
    Path folder;

    private final TestHosts hosts = new TestHosts(new RealWorld(), 1, Map.of());
    private final TestHost host = hosts.all().get(0);
    private TestConsole console;

    @BeforeEach
    void start() {
        console = new TestConsole(folder)
                .with(
                        List.of(
                                KeysCommand.class,
                                KeysCreateCommand.class,
                                KeysAddCommand.class,
                                KeysRotateCommand.class),
                        host.broker().view(),
                        host.broker().keys());
    }

    @AfterEach
    void stop() {
        console.close();
        hosts.close();
    }

    @Test
    void keysAreMadePrivateUsedAddedToAndRotatedButNeverOverwritten() throws Exception {
        Path first = folder.resolve("k/members/node-1");
        assertThat(console.run("belfry:keys --no-format")).isEqualTo("node-1\tno\t-\t-\t-");

        assertThat(console.run("belfry:keys-create --days 90 k")).startsWith("Wrote " + first);
        host.set("keys", first);

        Instant ends = certificate("node-1").getNotAfter().toInstant();
        assertThat(Duration.between(Instant.now(), ends).toDays()).isEqualTo(89);
        assertThat(console.run("belfry:keys --json"))
                .contains("\"secured\":true", "\"ends\":\"" + ends, "\"problems\":[]");
        assertThat(hostsOf("node-1")).containsExactly("127.0.0.1");

        String before = Files.readString(first.resolve("member.pem"));
        console.assertFails("belfry:keys-create k", "keys are never overwritten");
        console.assertFails("belfry:keys-add k node-2 node-1", "node-1 exists, and keys are never overwritten");
        console.assertFails("belfry:keys-rotate k switch", "The next step for", "is trust");
        console.run("belfry:keys-add k 'node-2=two.example.com,2001:db8::2'");
        assertThat(first.resolve("member.pem")).hasContent(before);
        X509Certificate[] added = {certificate("node-2")};
        assertThat(added[0].getNotAfter().toInstant()).isEqualTo(ends);
        checkAsPeer(added);

        console.run("belfry:keys-rotate k trust");
        String trusting = Files.readString(first.resolve("member.pem"));
        console.run("belfry:keys-rotate k trust");
        assertThat(first.resolve("member.pem")).hasContent(trusting);
        console.assertFails("belfry:keys-rotate k drop", "is switch");

        console.run("belfry:keys-rotate k switch");
        host.set("keys", first);
        X509Certificate[] renewed = {certificate("node-2")};
        checkAsPeer(added);
        checkAsPeer(renewed);
        assertThat(hostsOf("node-2")).containsExactly("two.example.com", "2001:db8:0:0:0:0:0:2");

        console.run("belfry:keys-rotate k drop");
        host.set("keys", first);
        checkAsPeer(renewed);
        assertThatThrownBy(() -> checkAsPeer(added)).isInstanceOf(CertificateException.class);
        try (InputStream in = Files.newInputStream(folder.resolve("k/trust.pem"))) {
            renewed[0].verify(CertificateFactory.getInstance("X.509")
                    .generateCertificate(in)
                    .getPublicKey());
        }
        assertThat(folder.resolve("k/trust.pem")).content().doesNotContain("KEY-----");
        try (Stream<Path> files = Files.walk(folder.resolve("k"))) {
            assertThat(files.toList())
                    .hasSize(12)
                    .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .endsWith("------"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        keys-create k '../up'            | "../up" is not a member's name
        keys-create k 'a,O=other'        | "a,O" is not a member's name
        keys-create k 'a=10.0.0.1:2550'  | without ports
        keys-create k 'a='               | "" is not a host name
        keys-create k a a                | The member a is named twice
        keys-create --cluster 'x y' k    | "x y" is not a cluster's name
        keys-create --days 0 k           | from 1 to 36500 days
        keys-create --days soon k        | --days is "soon", but must be a whole number
        keys-add k a                     | there is no such file. Name the folder that belfry:keys-create made
        keys-rotate k next               | must be trust, switch or drop
        keys-rotate --days 9 k switch    | --days goes with the step trust
        """)
    void aWrongArgumentIsNamedAndNothingIsWritten(String command, String cause) {
        console.assertFails("belfry:" + command, cause);

        assertThat(folder).isEmptyDirectory();
    }

    private void checkAsPeer(X509Certificate[] chain) throws IOException, CertificateException {
        var plan = host.broker().services().cluster().membership().plan().orElseThrow();
        plan.keys().orElseThrow().trustManager().checkClientTrusted(chain, "EC");
    }

    private X509Certificate certificate(String member) throws Exception {
        Path own = folder.resolve("k/members").resolve(member);
        char[] password = Files.readString(own.resolve("https.password")).toCharArray();
        return (X509Certificate) KeyStore.getInstance(own.resolve("https.p12").toFile(), password)
                .getCertificate("member");
    }

    private List<String> hostsOf(String member) throws Exception {
        return certificate(member).getSubjectAlternativeNames().stream()
                .map(name -> name.get(1).toString())
                .toList();
    }
}

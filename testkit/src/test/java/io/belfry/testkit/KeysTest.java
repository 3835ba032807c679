package io.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.belfry.api.JsonNotification;
import io.belfry.api.Receipt;
import io.belfry.api.Selectors;
import io.belfry.api.admin.Counter;
import io.belfry.api.admin.MemberView;
import io.belfry.api.keys.RotationStep;
import io.belfry.impl.keys.CertificateIssuer;
import io.belfry.spi.ClusterKeys;
import io.belfry.spi.ClusterPlan;
import io.belfry.testkit.internal.keys.InterceptingProvider;
import io.belfry.testkit.internal.keys.TestKeys;
import io.belfry.testkit.internal.world.NetworkConditions;
import io.belfry.testkit.internal.world.TestHost;
import io.belfry.testkit.internal.world.TestHosts;
import io.belfry.testkit.internal.world.VirtualWorld;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Three brokers with keys on a virtual clock, over a provider that protects nothing, so that frames are sealed. */
class KeysTest {
    private static final Instant START =
            Instant.ofEpochMilli(new VirtualWorld(0).platform().currentTimeMillis());
    private static final Duration MOMENT = Duration.ofMillis(50);
    private static final Duration REREAD = Duration.ofSeconds(2);

    /** What comes before a sealed frame's encrypted part, and decides its key and nonce. */
    private static final int CLEAR_BYTES = 44;

    private static TestKeys keys;

    /** Of another cluster of the same name. They end a minute after the start. */
    private static TestKeys brief;

    @TempDir
    Path base;

    private final TestHosts hosts = new TestHosts(new VirtualWorld(1), 3, Map.of());
    private final InterceptingProvider relay =
            new InterceptingProvider(hosts.network().provider());
    private final List<Object> heard = new ArrayList<>();

    @BeforeAll
    static void makeKeys(@TempDir Path ours, @TempDir Path theirs) throws Exception {
        new CertificateIssuer(ours, START, List.of()).create("belfry", List.of("node-1", "node-2", "node-3"), 365);
        new CertificateIssuer(theirs, START.minus(Duration.ofDays(1)).plusSeconds(60), List.of())
                .create("belfry", List.of("node-1"), 1);
        keys = new TestKeys(ours);
        brief = new TestKeys(theirs);
    }

    @BeforeEach
    void secure() throws IOException {
        for (TestHost host : hosts.all()) {
            install(keys, host);
            host.set("keys", base.resolve(host.name()));
        }
        node(1).broker().useProvider(relay);
        listen();
    }

    @AfterEach
    void stop() {
        hosts.close();
    }

    @Test
    void anEventCrossesSealedAndNothingIsRefusedInAQuietMinute() {
        say("said-in-private");
        hosts.pass(Duration.ofMinutes(1));

        assertThat(heard).containsExactly("said-in-private");
        assertThat(relay.saw("said-in-private")).isFalse();
        assertThat(problems(2)).isEmpty();
        assertThat(count(2, Counter.FRAMES_REPLAYED) + count(2, Counter.FRAMES_FORGED) + count(2, Counter.FRAME_GAPS))
                .isZero();
    }

    @Test
    void withoutKeysTheSameRelayReadsIt() {
        hosts.all().forEach(host -> host.set("keys", ""));
        hosts.pass(REREAD);

        say("said-in-the-open");

        assertThat(relay.saw("said-in-the-open")).isTrue();
    }

    @Test
    void aFrameWithAnyBitChangedOrAnyEndCutOffIsRefused() {
        byte[] frame = frameOf("once");
        for (int i = 0; i < frame.length; i++) {
            byte[] altered = frame.clone();
            altered[i] ^= (byte) (1 << (i % Byte.SIZE));
            relay.inject("node-2", altered);
            relay.inject("node-2", Arrays.copyOf(frame, i));
        }
        hosts.pass(MOMENT);

        assertThat(count(2, Counter.FRAMES_FORGED) + count(2, Counter.FRAMES_UNSEALED))
                .isEqualTo(2L * frame.length - 1);
        assertThat(count(2, Counter.FRAMES_UNKNOWN_VERSION)).isOne();
        say("afterwards");
        assertThat(heard).containsExactly("once", "afterwards");
    }

    @Test
    void aFrameIsRefusedByItsSenderByAThirdMemberAndInAThirdsName() {
        byte[] frame = frameOf("once");

        hosts.network().inject("node-2", "node-1", frame);
        hosts.network().inject("node-1", "node-3", frame);
        hosts.network().inject("node-3", "node-2", frame);
        hosts.pass(MOMENT);

        assertThat(List.of(1, 2, 3)).allMatch(number -> count(number, Counter.FRAMES_FORGED) == 1);
    }

    @Test
    void aReplayIsRefusedAtOnceAndAfterEitherEndHasRestarted() {
        byte[] frame = frameOf("once");
        assertThat(replayed(frame)).isOne();

        node(1).crash();
        node(1).start();
        node(1).broker().useProvider(relay);
        hosts.settle();
        assertThat(replayed(frame)).isOne();

        List<byte[]> conversation = relay.sentTo("node-2");
        node(2).crash();
        node(2).start();
        listen();
        assertThat(replayed(frame)).isOne();
        conversation.forEach(each -> relay.inject("node-2", each));
        say("afterwards");

        assertThat(heard).containsExactly("once", "afterwards");
        assertThat(relay.sentTo("node-2"))
                .filteredOn(each -> each[3] == frame[3])
                .map(each -> HexFormat.of().formatHex(each, 0, CLEAR_BYTES))
                .doesNotHaveDuplicates();
    }

    @Test
    void aRecordingOfAMemberDoesNotMakeAMember() {
        say("once");
        List<byte[]> recording = relay.sentTo("node-2");
        node(1).crash();
        node(2).crash();
        node(1).set("keys", "");
        node(1).start();
        node(2).start();
        hosts.pass(REREAD);

        recording.forEach(each -> hosts.network().inject("node-1", "node-2", each));
        hosts.pass(MOMENT);

        assertThat(count(2, Counter.FRAMES_REPLAYED)).isPositive();
        assertThat(reaches(2)).containsExactly("node-3");
        assertThat(problems(2)).contains("node-1 is refused");
        assertThat(problems(1)).contains("node-2 is ignored: it has keys, and this member has none");
        assertThat(Logs.take(Level.SEVERE)).allMatch(line -> line.contains("node-1 is refused"));
    }

    @Test
    void everyConfirmedEventArrivesOnceOverANetworkThatLosesRepeatsAndDamages() {
        hosts.network().setConditions(new NetworkConditions(0.1, 0.1, 0.05, Duration.ofMillis(30), Duration.ZERO));
        List<String> words = IntStream.range(0, 200).mapToObj(Integer::toString).toList();

        words.forEach(this::say);

        assertThat(heard).containsExactlyElementsOf(words);
        assertThat(count(2, Counter.FRAMES_REPLAYED)).isPositive();
        assertThat(count(2, Counter.FRAMES_FORGED)).isPositive();
    }

    @Test
    void theClusterIsWholeAfterEachNodesStepOfARotationAndThenRefusesTheOldKeys() throws Exception {
        TestKeys rotated = new TestKeys(base.resolve("all"));
        try (Stream<Path> files = Files.walk(keys.folder())) {
            for (Path file : files.toList()) {
                Files.copy(
                        file,
                        rotated.folder().resolve(keys.folder().relativize(file)),
                        StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
        String oldSigner = signer(1);

        for (RotationStep step : RotationStep.values()) {
            new CertificateIssuer(rotated.folder(), START, List.of()).rotate(step, 365);
            for (TestHost host : hosts.all()) {
                install(rotated, host);
                hosts.pass(REREAD);
                hosts.awaitMembership();
                say(step + " on " + host.name());
                assertThat(host.broker().keys().inUse().orElseThrow().trusted())
                        .hasSize(step == RotationStep.DROP ? 1 : 2);
            }
        }

        assertThat(heard).hasSize(9);
        assertThat(signer(1)).isNotEqualTo(oldSigner);
        assertThat(List.of(1, 2, 3)).allMatch(number -> count(number, Counter.FRAMES_FORGED) == 0);
        install(keys, node(3));
        hosts.await(() -> "the old keys to be refused", () -> !problems(1).isEmpty());
        assertThat(reaches(1)).containsExactly("node-2");
        assertThat(problems(1)).contains("node-3 is refused: its keys are not this cluster's");
        assertThat(Logs.take(Level.SEVERE)).allMatch(line -> line.contains("is refused"));
    }

    static Stream<Arguments> wrongFiles() throws IOException {
        String second = Files.readString(keys.of("node-2").resolve("member.pem"));
        String foreign = Files.readString(brief.of("node-1").resolve("member.pem"));
        String authority = Files.readString(keys.folder().resolve("authority.pem"));
        String certificate = "-----BEGIN CERTIFICATE";
        return Stream.of(
                wrong("it is not a whole member.pem", text -> ""),
                wrong("it is not a whole member.pem", text -> authority),
                wrong("it is not a whole member.pem", text -> text.substring(0, text.indexOf("-----BEGIN BELFRY"))),
                wrong("its BELFRY CLUSTER KEY is cut off", text -> text.substring(0, text.length() - 40)),
                wrong(
                        "its CERTIFICATE is damaged",
                        text -> text.replaceFirst("CERTIFICATE-----\n....", "CERTIFICATE-----\n")),
                wrong(
                        "BELFRY CLUSTER KEY 2, which this release does not know",
                        text -> text.replace("CLUSTER KEY", "CLUSTER KEY 2")),
                wrong("it has more than 65536 bytes", text -> text + " ".repeat(70_000)),
                wrong("it is for the member node-2, and this is node-1", text -> second),
                wrong(
                        "its private key does not belong to its certificate",
                        text -> second.substring(0, second.indexOf(certificate))
                                + text.substring(text.indexOf(certificate))),
                wrong(
                        "none of its authorities signed its certificate",
                        text -> text.substring(0, text.lastIndexOf(certificate))
                                + foreign.substring(foreign.lastIndexOf(certificate))));
    }

    private static Arguments wrong(String cause, UnaryOperator<String> change) {
        return Arguments.of(cause, change);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("wrongFiles")
    void aWrongFileLeavesTheLastKeysInForceAndAfterARestartKeepsTheMemberSilent(
            String cause, UnaryOperator<String> change) throws IOException {
        Files.writeString(file(), change.apply(Files.readString(file())));
        hosts.pass(REREAD);
        say("meanwhile");
        assertThat(heard).containsExactly("meanwhile");
        assertThat(problems(1)).contains(file().toString(), cause, "It goes on with those that it read before");

        node(1).crash();
        node(1).start();
        assertSilent(cause);

        install(keys, node(1));
        hosts.awaitMembership();
        assertThat(problems(1)).isEmpty();
    }

    @Test
    void aMemberThatRanWithoutKeysFallsSilentWhenItIsGivenAMissingFolder() {
        node(1).crash();
        node(1).set("keys", "");
        node(1).start();
        hosts.pass(REREAD);
        Logs.take(Level.SEVERE);

        node(1).set("keys", base.resolve("missing"));

        assertSilent("there is no such file");
    }

    @Test
    void keysOfAClusterOfAnotherNameAreNotUsed() {
        node(1).crash();
        node(1).set("cluster.name", "fabric");
        node(1).start();

        assertSilent("it is for the cluster belfry, and this is fabric");
    }

    @Test
    void aMemberWarnsOfItsCertificatesEndAndThenFallsSilent() throws IOException {
        node(2).crash();
        node(3).crash();
        install(brief, node(1));
        hosts.pass(REREAD);
        assertThat(problems(1)).contains("certificate ends at 2026-01-01T00:01:00Z", "belfry:keys-rotate");
        assertThat(node(1).broker().view().provider()).isPresent();

        hosts.pass(Duration.ofMinutes(1));

        assertSilent("its certificate ended at 2026-01-01T00:01:00Z");
    }

    /** TLS goes by the system's clock, by which the brief keys are not valid. */
    @Test
    void aPeersCertificateThatHasEndedIsRefusedAndNamed() throws IOException {
        node(2).crash();
        node(3).crash();
        install(brief, node(1));
        hosts.pass(REREAD);
        ClusterKeys held = plan().keys().orElseThrow();
        X509Certificate[] chain = held.keyManager().getCertificateChain("member");

        assertThatThrownBy(() -> held.trustManager().checkClientTrusted(chain, "EC"))
                .isInstanceOf(CertificateException.class);

        hosts.pass(MOMENT);
        assertThat(problems(1)).contains("node-1 is refused: its certificate has ended or not begun");
        assertThat(count(1, Counter.CERTIFICATES_REFUSED)).isOne();
        hosts.pass(Duration.ofSeconds(35));
        assertThat(problems(1)).doesNotContain("is refused");
    }

    @Test
    void aFileThatWentThroughWindowsOrAnIndentedListIsRead() throws IOException {
        Files.writeString(file(), "\uFEFF" + Files.readString(file()).indent(4).replace("\n", " \r\n"));
        node(1).crash();
        node(1).start();

        hosts.awaitMembership();

        assertThat(problems(1)).isEmpty();
    }

    @Test
    void aFileThatAllMayReadIsAProblem() throws IOException {
        Files.setPosixFilePermissions(file(), PosixFilePermissions.fromString("rw-r--r--"));
        hosts.pass(REREAD);

        assertThat(problems(1)).contains("Every user of this machine may read " + file());
    }

    /** The in-process provider opens no port, so the address is only looked at. */
    @Test
    void keysAllowAnAddressBeyondLoopbackButNotToAProviderThatDoesNotProtectItsPort() throws IOException {
        node(1).set("members", "node-1=192.0.2.1:2550");
        assertThat(plan().bindAddress()).isEqualTo(InetAddress.getAllByName("192.0.2.1")[0]);
        assertThatIOException()
                .isThrownBy(plan()::unsecuredBindAddress)
                .withMessageContaining("does not protect its port");

        node(1).set("keys", "");
        assertThatIOException()
                .isThrownBy(plan()::bindAddress)
                .withMessageContainingAll("not a loopback address", "belfry:keys-create", "insecure.network");

        node(1).set("insecure.network", true);
        node(1).set("keys", base.resolve("missing"));
        assertThatIOException().isThrownBy(plan()::bindAddress).withMessageContaining("cannot be used");
        assertThatIOException().isThrownBy(plan()::unsecuredBindAddress).withMessageContaining("cannot be used");
        assertThat(Logs.take(Level.SEVERE)).hasSize(1);
    }

    private void assertSilent(String cause) {
        hosts.pass(REREAD);
        assertThat(problems(1)).contains(cause, "Until then it talks to no other member");
        assertThat(node(1).broker().view().provider()).isEmpty();
        assertThat(node(1).broker().keys().inUse()).isEmpty();
        assertThat(hosts.network().connects("node-1", "node-1")).isFalse();
        assertThat(Logs.take(Level.SEVERE)).singleElement().asString().contains(cause);
    }

    private TestHost node(int number) {
        return hosts.all().get(number - 1);
    }

    private ClusterPlan plan() {
        return node(1).broker().services().cluster().membership().plan().orElseThrow();
    }

    private Path file() {
        return base.resolve("node-1/member.pem");
    }

    private void install(TestKeys from, TestHost host) throws IOException {
        Files.copy(
                from.of(host.name()).resolve("member.pem"),
                Files.createDirectories(base.resolve(host.name())).resolve("member.pem"),
                StandardCopyOption.REPLACE_EXISTING,
                StandardCopyOption.COPY_ATTRIBUTES);
    }

    private void listen() {
        node(2).client()
                .subscribe("said")
                .selector(Selectors.all())
                .to(event -> heard.add(event.payload().get("word")));
        hosts.settle();
    }

    /** From the first member to the second, at least once. */
    private void say(String word) {
        CompletableFuture<Receipt> receipt = node(1).client()
                .publish(
                        JsonNotification.of("said", Map.of("word", word, "padding", "p".repeat(300))),
                        ClusterFixture.AT_LEAST_ONCE)
                .toCompletableFuture();
        hosts.await(() -> "a receipt", receipt::isDone);
        assertThat(receipt.join().delivered()).isTrue();
    }

    private byte[] frameOf(String word) {
        int before = relay.sentTo("node-2").size();
        say(word);
        return relay.sentTo("node-2").stream()
                .skip(before)
                .filter(frame -> frame.length > 300)
                .findFirst()
                .orElseThrow();
    }

    private long replayed(byte[] frame) {
        long before = count(2, Counter.FRAMES_REPLAYED);
        relay.inject("node-2", frame);
        hosts.pass(MOMENT);
        return count(2, Counter.FRAMES_REPLAYED) - before;
    }

    private long count(int number, Counter counter) {
        return node(number).broker().view().counters().get(counter);
    }

    private String problems(int number) {
        return String.join(" ", node(number).broker().view().problems());
    }

    private String signer(int number) {
        return node(number).broker().keys().inUse().orElseThrow().signer();
    }

    private List<String> reaches(int number) {
        return node(number).broker().view().members().stream()
                .filter(member -> member.isReachable() && !member.isLocal())
                .map(MemberView::name)
                .toList();
    }
}

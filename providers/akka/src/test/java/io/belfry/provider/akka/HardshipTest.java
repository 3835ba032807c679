package io.belfry.provider.akka;

import static io.belfry.provider.akka.AkkaNodes.awaitOneCluster;
import static io.belfry.provider.akka.AkkaNodes.eventually;
import static io.belfry.provider.akka.AkkaNodes.plan;
import static io.belfry.provider.akka.AkkaNodes.seat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.ActorRef;
import akka.actor.ExtendedActorSystem;
import akka.remote.RemoteActorRefProvider;
import akka.remote.artery.ArteryTransport;
import akka.remote.artery.Association;
import akka.stream.SharedKillSwitch;
import akka.stream.javadsl.Sink;
import akka.stream.javadsl.Source;
import io.belfry.spi.ClusterPlan;
import io.belfry.testkit.internal.contract.ListedMember;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What must not end an actor system, or cost a node a member that it hears. */
@Tag("ci")
@Execution(ExecutionMode.CONCURRENT)
class HardshipTest {
    private static final String CUTTABLE = "akka.remote.artery.advanced.test-mode = on\n";

    @RegisterExtension
    final AkkaNodes nodes = AkkaNodes.asShipped();

    private final ListedMember a = seat("a");
    private final ListedMember b = seat("b");
    private final ListedMember c = seat("c");

    @Test
    void aListedAddressThatAnswersWithOtherBytesHarmsNobody() throws IOException {
        try (var ssh = new ServerSocket(c.port(), 50, InetAddress.getLoopbackAddress())) {
            ssh.setSoTimeout(60_000);
            var first = nodes.start(a, b, c);
            var second = nodes.start(b, a);
            awaitOneCluster(first, second);
            long uid = first.uid();

            for (int call = 0; call < 20; call++) {
                try (Socket caller = ssh.accept()) {
                    caller.getOutputStream().write("SSH-2.0-server\r\n".getBytes(UTF_8));
                    first.session
                            .system()
                            .actorSelection(
                                    AkkaEngine.address(new InetSocketAddress(c.host(), c.port())) + "/user/pubsub")
                            .tell(new byte[1], ActorRef.noSender());
                }
            }

            assertThat(first.uid()).isEqualTo(uid);
            awaitOneCluster(first, second);
        }
    }

    @Test
    void aBrokenLinkBetweenTwoCostsTheThirdNeitherOfThem() throws IOException {
        String settings = CUTTABLE + "belfry.give-up-after = 1s";
        var first = nodes.start(plan(a, b, c), settings);
        var second = nodes.start(plan(b, a, c), settings);
        var third = nodes.start(plan(c, a, b), settings);
        awaitOneCluster(first, second, third);
        var uids = List.of(first.uid(), second.uid());
        third.reachableReports.clear();

        first.cutFrom(second);
        // A second redial is ten seconds into the silence, long past the time to give up.
        awaitRedial(first, second);
        awaitRedial(first, second);

        assertThat(first.reachable).containsExactly("c");
        assertThat(third.reachableReports).isEmpty();
        first.reconnectTo(second);
        awaitOneCluster(first, second, third);
        assertThat(List.of(first.uid(), second.uid())).isEqualTo(uids);
    }

    @Test
    void aMemberThatNobodyHearsIsGivenUp() throws IOException {
        String settings = CUTTABLE + "belfry.give-up-after = 1s";
        var first = nodes.start(plan(a, b, c), settings);
        var second = nodes.start(plan(b, a, c), settings);
        var third = nodes.start(plan(c, a, b), settings);
        awaitOneCluster(first, second, third);

        third.kill(first, second);

        eventually(() -> assertThat(first.akka().state().getMembers()).hasSize(2));
    }

    @Test
    void anErrorWhileTheNextActorSystemStartsIsOnlyAReasonToTryAgain() throws IOException {
        var first = nodes.start(a, b);
        var second = nodes.start(b, a);
        awaitOneCluster(first, second);
        var thrown = new AtomicBoolean();
        second.session.update((ClusterPlan) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ClusterPlan.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("clusterName") && !thrown.getAndSet(true)) {
                        throw new OutOfMemoryError("planted");
                    }
                    return method.invoke(second.plan, arguments);
                }));

        first.akka().down(second.address());

        eventually(() -> assertThat(thrown).isTrue());
        awaitOneCluster(first, second);
    }

    @Test
    void heartbeatsGoOnWhileTheBrokerIsBusyWithAFrame() throws IOException {
        var first = nodes.start(a, b);
        var second = nodes.start(b, a);
        awaitOneCluster(first, second);
        first.reachableReports.clear();
        var monitor = first.akka().failureDetector();
        second.gate = new CompletableFuture<>();

        try {
            IntStream.range(0, 16).forEach(number -> first.session.send("b", new byte[64 << 10]));
            Awaitility.await()
                    .during(Duration.ofSeconds(7))
                    .atMost(Duration.ofSeconds(60))
                    .until(() -> monitor.isAvailable(second.address()));
        } finally {
            second.gate.complete(null);
        }

        assertThat(first.reachableReports).isEmpty();
    }

    @Test
    void arteryWritesThroughTheLargerBuffer() throws IOException {
        var provider = (RemoteActorRefProvider)
                ((ExtendedActorSystem) nodes.start(a).session.system()).provider();

        assertThat(provider.remoteSettings()
                        .config()
                        .getBytes("akka.remote.artery.advanced.materializer.io.tcp.write-buffer-size"))
                .isEqualTo(256 << 10);
    }

    private static void awaitRedial(AkkaNode from, AkkaNode to) {
        var provider = (RemoteActorRefProvider) ((ExtendedActorSystem) from.session.system()).provider();
        Association association = ((ArteryTransport) provider.transport()).association(to.address());
        SharedKillSwitch connection = association.associationState().controlIdleKillSwitch();
        var ended = Source.never().via(connection.flow()).runWith(Sink.ignore(), from.session.system());
        eventually(() -> assertThat(ended).isCompletedExceptionally());
    }
}

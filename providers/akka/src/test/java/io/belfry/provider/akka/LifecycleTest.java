package io.belfry.provider.akka;

import static io.belfry.provider.akka.AkkaNodes.seat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import akka.actor.Props;
import com.typesafe.config.ConfigFactory;
import io.belfry.testkit.internal.contract.ListedMember;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It looks at all threads of the JVM")
class LifecycleTest {
    @RegisterExtension
    final AkkaNodes nodes = AkkaNodes.asShipped();

    private final Set<Thread> before = Thread.getAllStackTraces().keySet();
    private final ListedMember a = seat("a");
    private final ListedMember b = seat("b");

    @Test
    void aTakenPortIsRefusedWithItsAddressAndCause() throws IOException {
        try (var taken = take(a)) {
            assertThatIOException()
                    .isThrownBy(() -> nodes.start(a, b))
                    .withMessageContaining("cannot listen on " + a.host() + ":" + a.port())
                    .withMessageContaining("in use");
        }
        assertThat(newThreads()).isEmpty();
    }

    @Test
    void aPortTakenWhileAkkaStartsLeavesNoThread() throws IOException {
        var probed = new InetSocketAddress(InetAddress.getLoopbackAddress(), a.port());
        var bound = ConfigFactory.parseMap(Map.of("akka.remote.artery.bind.port", b.port()));
        try (var taken = take(b)) {
            assertThatIOException()
                    .isThrownBy(() -> AkkaEngine.start(probed, Optional.empty(), bound, Props.empty()))
                    .withMessageContaining("in use");
        }
        assertThat(newThreads()).isEmpty();
    }

    @Test
    void anOwnHostThatDoesNotResolveOrNamesNoMachineIsRefused() {
        for (String host : List.of(AkkaNodes.UNRESOLVABLE, "0.0.0.0")) {
            assertThatIOException()
                    .isThrownBy(() -> nodes.start(new ListedMember("a", host, a.port()), b))
                    .withMessageContaining(host);
        }
        assertThat(newThreads()).isEmpty();
    }

    /** A flush to a member that has gone stands for any stream that never ends. */
    @Test
    void aShutdownThatArteryNeverFinishesStillFreesThePortAndTheThreads() throws IOException {
        AkkaNode stalling = new AkkaNode(AkkaNodes.plan(a, b), "akka.remote.artery.advanced.shutdown-flush-timeout=1h");
        try (var session = stalling.session) {
            AkkaNode other = nodes.start(b, a);
            AkkaNodes.awaitOneCluster(stalling, other);
            other.session.close();
        }

        take(a).close();
        assertThat(newThreads()).isEmpty();
    }

    private static ServerSocket take(ListedMember seat) throws IOException {
        return new ServerSocket(seat.port(), 1, InetAddress.getLoopbackAddress());
    }

    private List<String> newThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .filter(name -> !name.contains("junit") && !name.startsWith("ForkJoinPool-"))
                .toList();
    }
}

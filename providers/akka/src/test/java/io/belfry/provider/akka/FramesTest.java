package io.belfry.provider.akka;

import static io.belfry.provider.akka.AkkaNodes.eventually;
import static io.belfry.provider.akka.AkkaNodes.seat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import akka.actor.ExtendedActorSystem;
import akka.stream.javadsl.Sink;
import akka.stream.javadsl.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FramesTest {
    @RegisterExtension
    final AkkaNodes nodes = AkkaNodes.asShipped();

    private final Random random = new Random(1);
    private AkkaNode sender;
    private AkkaNode receiver;

    @BeforeEach
    void waitOnlyUntilTheSenderReachesTheReceiver() throws IOException {
        var a = seat("a");
        var b = seat("b");
        sender = nodes.start(a, b);
        receiver = nodes.start(b, a);
        eventually(() -> assertThat(sender.reachable).containsExactly("b"));
    }

    @Test
    void theVeryFirstFramesToAReachableMemberArriveAndOneTooLargeIsRefused() {
        int largest = sender.session.maxFrameBytes();
        assertArrive(send(16, largest));

        assertThatIllegalArgumentException().isThrownBy(() -> send(1, largest + 1));
    }

    @Test
    void framesSentJustBeforeACloseArriveAheadOfTheDeparture() {
        eventually(() -> assertThat(receiver.reachable).containsExactly("a"));
        sender.session.send("nobody", new byte[1]);
        var sent = send(256, 4096);

        // The close may take longer than a heartbeat is waited for.
        var closing = CompletableFuture.runAsync(sender.session::close, task -> new Thread(task).start());

        eventually(() -> assertThat(receiver.reachable).isEmpty());
        assertThat(receiver.akka().failureDetector().isAvailable(sender.address()))
                .as("the departure is known before any heartbeat is overdue")
                .isTrue();
        assertThat(receiver.frames).hasSameSizeAs(sent);
        assertArrive(sent);
        closing.join();
    }

    @Test
    void aReconnectReplacesTheConnectionOfTheFramesAndTheMemberStaysReachable() {
        assertArrive(send(1, 100));
        var system = (ExtendedActorSystem) sender.session.system();
        var old = ArteryConnections.frameStream(system, receiver.address());
        var ended = Source.never().via(old.flow()).runWith(Sink.ignore(), system);
        sender.reachableReports.clear();

        sender.session.reconnect("b");

        eventually(() -> assertThat(ended).isCompletedExceptionally());
        eventually(() -> {
            send(1, 100);
            assertThat(receiver.frames).isNotEmpty();
        });
        assertThat(ArteryConnections.frameStream(system, receiver.address())).isNotSameAs(old);
        assertThat(sender.reachableReports).isEmpty();
    }

    private List<byte[]> send(int count, int size) {
        var sent = new ArrayList<byte[]>();
        for (int i = 0; i < count; i++) {
            var frame = new byte[size];
            random.nextBytes(frame);
            sender.session.send("b", frame);
            sent.add(frame);
        }
        return sent;
    }

    private void assertArrive(List<byte[]> sent) {
        eventually(() -> assertThat(receiver.frames).hasSameSizeAs(sent));
        for (byte[] frame : sent) {
            var received = receiver.frames.remove();
            assertThat(received.member()).isEqualTo("a");
            assertThat(received.frame()).isEqualTo(frame);
        }
    }
}

package io.belfry.provider.amqp;

import static io.belfry.provider.amqp.AmqpNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(180)
class HealingTest {
    @RegisterExtension
    final AmqpNodes nodes = new AmqpNodes();

    @Test
    void membersMeetAgainAfterTheBrokerRestartsAlsoOneThatStartedWithoutIt() throws Exception {
        AmqpNode a = nodes.start("a");
        AmqpNode b = nodes.start("b");
        a.awaitReachable("b");

        nodes.broker.stop();
        AmqpNode c;
        try {
            c = nodes.start("c");
            a.awaitReachable();
            a.awaitProblem(nodes.broker.uri(), "cannot be reached");
            c.awaitProblem(nodes.broker.uri(), "cannot be reached");
        } finally {
            nodes.broker.start();
        }

        a.awaitReachable("b", "c");
        c.awaitReachable("a", "b");
        a.send("b", "again");
        b.awaitFrame("a: again");
        a.awaitNoProblem();
        c.awaitNoProblem();
    }

    @Test
    void aKilledMemberBecomesUnreachableAndItsNameIsFree() throws Exception {
        TcpRelay relay = nodes.relay();
        AmqpNode a = nodes.start("a");
        AmqpNode b = nodes.start("b", relay.uri());
        a.awaitReachable("b");

        relay.close();
        a.awaitReachable();
        b.session.close();

        nodes.start("b").awaitReachable("a");
    }

    @Test
    void aFrozenMemberBecomesUnreachableAndReturnsWhileTheOthersStayTogether() throws Exception {
        TcpRelay relay = nodes.relay();
        AmqpNode a = nodes.start("a");
        nodes.start("b");
        a.awaitReachable("b");
        AmqpNode c = nodes.start("c", relay.uri());
        a.awaitReachable("b", "c");

        relay.freeze();
        a.awaitReachable("b");
        c.awaitReachable();
        relay.thaw();

        a.awaitReachable("b", "c");
        c.awaitReachable("a", "b");
        assertThat(a.views).allMatch(view -> view.contains("b"));
    }

    @Test
    void sendAndCloseReturnWhileTheBrokerReadsNothing() throws Exception {
        TcpRelay relay = nodes.relay();
        AmqpNode c = nodes.start("c", relay.uri());
        nodes.start("a");
        c.awaitReachable("a");

        relay.freeze();
        flood(c, "a", 2 * SendQueue.MAX_BYTES);
        c.session.close();

        eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("belfry-amqp-c")));
    }

    @Test
    void theQueueOfAMemberThatDoesNotReadDropsItsOldestFrames() throws Exception {
        AmqpNode a = nodes.start("a");
        AmqpNode witness = nodes.start("c");
        Stalled b = new Stalled();
        try (ProxySession session = nodes.broker.newProvider().open(AmqpTestPlan.of(nodes.cluster, "b"), b)) {
            a.awaitReachable("b", "c");
            int batch = SendQueue.MAX_LETTERS / 4;
            try {
                // Each batch has left the outbox before the next is sent, so only the broker can drop any.
                for (int round = 0; round < 5; round++) {
                    for (int i = 0; i < batch; i++) {
                        a.send("b", "x");
                    }
                    a.send("c", "round " + round);
                    witness.awaitFrame("a: round " + round);
                }
                a.send("b", "the last");
            } finally {
                b.gate.release();
            }

            eventually(() -> assertThat(b.sawLast).isTrue());
            assertThat(b.frames.get()).isBetween(3 * batch, 5 * batch - batch / 2);
        }
    }

    @Test
    @EnabledIfEnvironmentVariable(named = TestBroker.RABBITMQ_CONTROL, matches = ".+")
    void aMemoryAlarmIsReportedAndHoldsUpNoSender() throws Exception {
        AmqpNode a = nodes.start("a");
        AmqpNode b = nodes.start("b");
        a.awaitReachable("b");

        TestBroker.controlRabbitMq("block");
        try {
            a.awaitProblem("blocks publishers");
            flood(a, "b", 2 * SendQueue.MAX_BYTES);
            a.awaitReachable();
        } finally {
            TestBroker.controlRabbitMq("unblock");
        }

        a.awaitNoProblem();
        eventually(() -> {
            a.send("b", "again");
            assertThat(b.frames).contains("a: again");
        });
        a.awaitReachable("b");
    }

    private static void flood(AmqpNode from, String to, int bytes) {
        byte[] frame = new byte[from.session.maxFrameBytes()];
        Arrays.fill(frame, (byte) 'x');
        for (int sent = 0; sent < bytes; sent += frame.length) {
            from.session.send(to, frame);
        }
    }

    /** Takes no frame until its gate opens. */
    private static final class Stalled implements ProxyListener {
        final Semaphore gate = new Semaphore(0);
        final AtomicInteger frames = new AtomicInteger();
        volatile boolean sawLast;

        @Override
        public void onFrame(String member, byte[] frame) {
            gate.acquireUninterruptibly();
            gate.release();
            frames.incrementAndGet();
            sawLast = frame.length > 1;
        }

        @Override
        public void onReachable(Set<String> members) {}

        @Override
        public void onProblems(List<String> problems) {}
    }
}

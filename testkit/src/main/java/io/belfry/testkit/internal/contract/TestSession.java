package io.belfry.testkit.internal.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.belfry.spi.DistributedPubSubProxy;
import io.belfry.spi.ProxySession;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** One open session, with the test in the place of the broker. For the test's thread. */
public final class TestSession {
    private final LoopbackPlan plan;
    private final SessionRecorder witness;
    private final ProxySession session;
    private final int maxFrameBytes;
    private boolean closed;

    TestSession(DistributedPubSubProxy provider, LoopbackPlan plan) throws IOException {
        this.plan = plan;
        witness = new SessionRecorder(plan.self().name());
        session = provider.open(plan, witness);
        maxFrameBytes = session.maxFrameBytes();
    }

    public String name() {
        return plan.self().name();
    }

    /** The largest frame, as the session gave it at its start. */
    public int maxFrameBytes() {
        return maxFrameBytes;
    }

    /** Every member that it ever reached or had a frame from. */
    public Set<String> met() {
        return witness.met();
    }

    public void send(String member, List<byte[]> frames) {
        frames.forEach(frame -> session.send(member, frame.clone()));
    }

    /** Fails unless these are the next frames from the sender. */
    public void expect(TestSession sender, List<byte[]> frames) {
        Queue<byte[]> arrived = witness.framesFrom(sender.name());
        for (int i = 0; i < frames.size(); i++) {
            String which = "frame %d of %d from %s to %s".formatted(i + 1, frames.size(), sender.name(), name());
            Waits.until(() -> which, () -> !arrived.isEmpty());
            assertArrayEquals(frames.get(i), arrived.remove(), which + " is out of order, lost or changed");
        }
    }

    public void update(LoopbackMember... members) {
        session.update(new LoopbackPlan(plan.clusterName(), plan.self(), List.of(members)));
    }

    public void close() {
        if (!closed) {
            closed = true;
            session.close();
        }
    }

    @Override
    public String toString() {
        return witness.toString();
    }

    boolean reachesExactly(List<TestSession> cluster) {
        return witness.reachable()
                .equals(cluster.stream()
                        .filter(peer -> !equals(peer))
                        .map(TestSession::name)
                        .collect(Collectors.toSet()));
    }

    /** Frames may be lost while a link comes up. So this sends, as the broker's heartbeats do, until one arrives. */
    void greet(TestSession other) {
        Queue<byte[]> arrived = other.witness.framesFrom(name());
        List<byte[]> hello = unique();
        Waits.until(() -> "a frame from " + name() + " to reach " + other.name(), () -> {
            send(other.name(), hello);
            return skipPast(hello.get(0), arrived);
        });
        List<byte[]> last = unique();
        send(other.name(), last);
        Waits.until(
                () -> "a further frame from " + name() + " to reach " + other.name(),
                () -> skipPast(last.get(0), arrived));
    }

    List<String> breaches() {
        List<String> all = new ArrayList<>(witness.breaches());
        if (!closed && session.maxFrameBytes() != maxFrameBytes) {
            all.add("the largest frame of " + name() + " changed");
        }
        return all;
    }

    private static List<byte[]> unique() {
        return List.of(UUID.randomUUID().toString().getBytes(StandardCharsets.UTF_8));
    }

    private static boolean skipPast(byte[] wanted, Queue<byte[]> frames) {
        for (byte[] next; (next = frames.poll()) != null; ) {
            if (Arrays.equals(next, wanted)) {
                return true;
            }
        }
        return false;
    }
}

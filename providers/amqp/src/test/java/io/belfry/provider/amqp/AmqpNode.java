package io.belfry.provider.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.belfry.spi.ProxyListener;
import io.belfry.spi.ProxySession;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.core.ThrowingRunnable;

/** A session, and all that it has told its listener. */
final class AmqpNode implements ProxyListener {
    final List<Set<String>> views = new CopyOnWriteArrayList<>();
    final List<String> frames = new CopyOnWriteArrayList<>();
    final List<String> everyProblem = new CopyOnWriteArrayList<>();
    volatile Set<String> reachable = Set.of();
    volatile List<String> problems = List.of();
    ProxySession session;

    static void eventually(ThrowingRunnable assertion) {
        await().pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(assertion);
    }

    void send(String member, String text) {
        session.send(member, text.getBytes(StandardCharsets.UTF_8));
    }

    void awaitReachable(String... members) {
        eventually(
                () -> assertThat(reachable).as("with the problems %s", problems).containsExactlyInAnyOrder(members));
    }

    void awaitFrame(String frame) {
        eventually(() -> assertThat(frames).contains(frame));
    }

    void awaitProblem(String... words) {
        eventually(() -> assertThat(problems).singleElement().asString().contains(words));
    }

    void awaitNoProblem() {
        eventually(() -> assertThat(problems).isEmpty());
    }

    @Override
    public void onReachable(Set<String> members) {
        views.add(members);
        reachable = members;
    }

    @Override
    public void onFrame(String member, byte[] frame) {
        frames.add(member + ": " + new String(frame, 0, Math.min(frame.length, 32), StandardCharsets.UTF_8));
    }

    @Override
    public void onProblems(List<String> now) {
        everyProblem.addAll(now);
        problems = now;
    }
}

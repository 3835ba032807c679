package io.belfry.push;

import static io.belfry.push.Pushing.numbers;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.Registration;
import io.belfry.api.queue.QueueException;
import io.belfry.topic.internal.PushedTopics;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The real queue, behind a wrapper that makes its log slow or fail. */
class LedgerTest {
    private final MemoryPusher pusher = new MemoryPusher();
    private final AtomicInteger confirms = new AtomicInteger();
    private final List<PushedTopics.State> reports = new CopyOnWriteArrayList<>();
    private volatile CompletableFuture<Void> log = CompletableFuture.completedFuture(null);
    private volatile boolean leading = true;
    private volatile boolean damaged;

    @RegisterExtension
    final Pushing pushing = new Pushing(pusher);

    @BeforeEach
    void wrapTheQueue() {
        pushing.restartOn(Wrapper::new);
    }

    @Test
    void sendingDoesNotWaitForTheLogAndOneWriteCoversAllThatWasSentMeanwhile() {
        pusher.reception = records -> 1;
        log = new CompletableFuture<>();
        String topic = pushing.create("memory://localhost");

        pushing.push(topic, numbers(0, 1_000));

        eventually().until(() -> pusher.bodies(topic).size() == 1_000);
        assertThat(confirms).hasValueLessThanOrEqualTo(1);
        log.complete(null);
        pushing.awaitConfirmed(topic, 1_000);
        assertThat(confirms).hasValueLessThanOrEqualTo(3);
    }

    @Test
    void writesThatFailAreRepeatedAndWhatWasGivenUpIsNeverCountedAsDelivered() {
        pusher.reception = records -> {
            if (records.get(0).message().body().equals("poison")) {
                throw new IOException("Poison.");
            }
            return 1;
        };
        log = CompletableFuture.failedFuture(new QueueException(QueueException.Reason.UNAVAILABLE, "No leader."));
        String topic = pushing.create("memory://localhost", "max_retries=1");

        pushing.push(topic, List.of("a", "poison", "b"));

        eventually().until(() -> confirms.get() >= 3);
        assertThat(pusher.bodies(topic)).containsExactly("a");
        log = CompletableFuture.completedFuture(null);
        pushing.awaitConfirmed(topic, 2);
        assertThat(pushing.view(topic).dropped()).isOne();
        assertThat(pusher.bodies(topic)).containsExactly("a", "b");
    }

    @Test
    void aFailureThatRepeatsIsReportedOnce() {
        String topic = pushing.create("memory://localhost/down");
        pushing.awaitState(topic, "pushing");

        pushing.push(topic, "a");

        pushing.awaitState(topic, "retrying");
        eventually().until(() -> pusher.attempts().size() >= 4);
        assertThat(reports).containsExactly(PushedTopics.State.PUSHING, PushedTopics.State.RETRYING);
    }

    @Test
    void aLostLeadershipEndsTheSendThatIsUnderWay() {
        pushing.set("reply.timeout.millis", 3_600_000);
        pushing.push(pushing.create("memory://localhost/hang"), "a");
        eventually().until(() -> pusher.hanging.get() == 1);

        leading = false;

        eventually().until(() -> pusher.openLinks.get() == 0);
        assertThat(pusher.attempts()).hasSize(1);
    }

    @Test
    void anEntryThatCannotBeReadBlocksItsTopicAndIsNotGivenUp() {
        damaged = true;
        String topic = pushing.create("memory://localhost", "max_retries=1");

        pushing.push(topic, "a");

        pushing.awaitState(topic, "blocked", "It is damaged.");
        assertThat(pushing.view(topic).visible()).isOne();
    }

    private final class Wrapper implements PushedTopics {
        private final PushedTopics real;

        Wrapper(PushedTopics real) {
            this.real = real;
        }

        @Override
        public Registration attach(Drain drain) {
            return real.attach(drain);
        }

        @Override
        public List<Topic> assigned() {
            return leading ? real.assigned() : List.of();
        }

        @Override
        public Batch read(Topic topic, Query query) {
            if (damaged) {
                throw new QueueException(QueueException.Reason.UNAVAILABLE, "It is damaged.");
            }
            return real.read(topic, query);
        }

        @Override
        public CompletionStage<Void> confirm(Topic topic, List<Long> positions) {
            confirms.incrementAndGet();
            return write(() -> real.confirm(topic, positions));
        }

        @Override
        public CompletionStage<Void> giveUp(Topic topic, List<Long> positions, Surrender why) {
            return write(() -> real.giveUp(topic, positions, why));
        }

        @Override
        public CompletionStage<Void> report(Topic topic, State state, String error) {
            reports.add(state);
            return write(() -> real.report(topic, state, error));
        }

        private CompletionStage<Void> write(Supplier<CompletionStage<Void>> call) {
            return log.thenCompose(ready -> call.get());
        }
    }
}

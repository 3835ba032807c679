package io.belfry.push;

import static io.belfry.push.Pushing.ENCODED_PASSWORD;
import static io.belfry.push.Pushing.PASSWORD;
import static io.belfry.push.Pushing.numbers;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.spi.push.PushRecord;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DrainTest {
    private static final String UP = "memory://localhost/up";
    private static final String DOWN = "memory://localhost/down";
    private static final String HANGS = "memory://localhost/hang";

    private final MemoryPusher pusher = new MemoryPusher();

    @RegisterExtension
    final Pushing pushing = new Pushing(pusher);

    @Test
    void recordsArriveOnceInOrderWithSeveralInFlight() {
        String topic = pushing.create(UP);

        List<String> ids = pushing.push(topic, numbers(0, 1_000));

        pushing.awaitConfirmed(topic, 1_000);
        assertThat(pusher.bodies(topic)).isEqualTo(numbers(0, 1_000));
        assertThat(pusher.records()).map(PushRecord::id).isEqualTo(ids);
        assertThat(pusher.attempts()).hasSizeLessThan(20);
        assertThat(pushing.awaitState(topic, "pushing")).isEmpty();
    }

    @Test
    void onlyWhatTheEndpointConfirmedIsDeleted() {
        pusher.reception = records -> {
            if (records.get(0).message().body().equals("3")) {
                throw new IOException("Not this one.");
            }
            return 1;
        };
        String topic = pushing.create(UP);

        pushing.push(topic, numbers(0, 10));

        pushing.awaitState(topic, "retrying", "Not this one.");
        eventually().until(() -> pushing.view(topic).deleted() == 3);
        assertThat(join(pushing.topics().peek(topic, 100)))
                .map(entry -> entry.message().body())
                .isEqualTo(numbers(3, 7));
    }

    @Test
    void failuresAndPartialConfirmationsKeepTheOrder() {
        Random random = new Random(7);
        pusher.reception = records -> {
            if (random.nextInt(10) == 0) {
                throw new IOException("A hiccup.");
            }
            return 1 + random.nextInt(records.size());
        };
        String topic = pushing.create(UP);

        for (int from = 0; from < 3_000; from += 100) {
            pushing.push(topic, numbers(from, 100));
        }

        pushing.awaitConfirmed(topic, 3_000);
        assertThat(pusher.bodies(topic)).isEqualTo(numbers(0, 3_000));
        pushing.awaitState(topic, "pushing", "A hiccup.");
        assertThat(pushing.log()).containsOnlyOnce("A hiccup.");
    }

    @Test
    void aRecordOutOfRetriesGoesToTheDeadLetterTopicAndTheOthersPass() {
        pusher.reception = records -> {
            if (records.stream().anyMatch(record -> record.message().body().equals("poison"))) {
                throw new IOException("Poison.");
            }
            return records.size();
        };
        join(pushing.topics().create("dead", Map.of()));
        String topic = pushing.create(UP, "max_retries=2", "DeadLetterTopic=dead");

        pushing.push(topic, List.of("a", "b", "c", "poison", "d"));

        pushing.awaitConfirmed(topic, 4);
        assertThat(pusher.bodies(topic)).containsExactly("a", "b", "c", "d");
        assertThat(pusher.attempts())
                .filteredOn(call -> call.get(0).equals("poison"))
                .hasSize(3);
        assertThat(pushing.view(topic).deadLettered()).isOne();
        assertThat(join(pushing.topics().peek("dead", 10)))
                .map(entry -> entry.message().body())
                .containsExactly("poison");
    }

    @Test
    void withoutADeadLetterTopicTheDropIsCounted() {
        String topic = pushing.create(DOWN, "max_retries=1");

        pushing.push(topic, List.of("a", "b"));

        eventually().until(() -> pushing.view(topic).dropped() == 2);
        assertThat(pushing.view(topic).droppedByReason()).containsEntry("max_retries", 2L);
        assertThat(pushing.view(topic).deleted()).isZero();
        assertThat(pusher.attempts()).containsExactly(List.of("a"), List.of("a"), List.of("b"), List.of("b"));
        pushing.awaitState(topic, "pushing");
    }

    @Test
    void recordsOutliveTheirTimeEvenDuringALongSleepBetweenRetries() {
        String topic = pushing.create(DOWN, "time_to_live=1", "retry_sleep_duration=3600");

        pushing.push(topic, numbers(0, 600));

        eventually().until(() -> pushing.view(topic).dropped() == 600);
        assertThat(pushing.view(topic).droppedByReason()).containsEntry("time_to_live", 600L);
        assertThat(pusher.attempts()).hasSizeLessThanOrEqualTo(1);
    }

    @Test
    void aNewEndpointIsUsedAtOnceEvenDuringALongSleep() {
        String topic = pushing.create(DOWN, "retry_sleep_duration=3600");
        pushing.push(topic, numbers(0, 5));
        pushing.awaitState(topic, "retrying", "It is down.");

        pushing.update(topic, "push-endpoint", UP);

        pushing.awaitConfirmed(topic, 5);
        assertThat(pushing.awaitState(topic, "pushing")).isEmpty();
    }

    @Test
    void aNewEndpointEndsTheWaitForTheOldOne() {
        pushing.set("reply.timeout.millis", 3_600_000);
        String topic = pushing.create(HANGS);
        pushing.push(topic, numbers(0, 5));
        eventually().until(() -> pusher.hanging.get() == 1);

        pushing.update(topic, "push-endpoint", UP);

        pushing.awaitConfirmed(topic, 5);
        eventually().until(() -> pusher.hanging.get() == 0 && pusher.openLinks.get() == 1);
        assertThat(pusher.bodies(topic)).isEqualTo(numbers(0, 5));
    }

    @Test
    void theStateOutlastsAChangeThatDoesNotConcernThePusher() {
        String topic = pushing.create(DOWN, "retry_sleep_duration=3600");
        pushing.push(topic, "a");
        pushing.awaitState(topic, "retrying");

        pushing.update(topic, "QuotaBytes", 100_000);
        pushing.update(topic, "push-endpoint", DOWN);

        pushing.awaitState(topic, "retrying", "It is down.");
    }

    @Test
    void aTopicThatLosesItsEndpointIsLeftToConsumers() {
        String topic = pushing.create(HANGS);
        pushing.push(topic, "a");
        eventually().until(() -> pusher.hanging.get() == 1);

        pushing.update(topic, "push-endpoint", "");

        eventually().until(() -> pusher.openLinks.get() == 0);
        assertThat(join(pushing.topics().list(topic, 10))).hasSize(1);
    }

    @Test
    void aTopicThatIsMadeAnewStartsFromItsOwnBeginning() {
        String topic = pushing.create(UP);
        pushing.push(topic, numbers(0, 5));
        pushing.awaitConfirmed(topic, 5);

        var deleted = pushing.topics().delete(topic);
        join(deleted.thenCompose(gone -> pushing.topics().create(topic, Map.of("push-endpoint", UP))));
        pushing.push(topic, numbers(5, 2));

        pushing.awaitConfirmed(topic, 2);
        assertThat(pusher.bodies(topic)).isEqualTo(numbers(0, 7));
    }

    @Test
    void anEndpointThatLeavesTheAllowListIsBlockedAndLosesNothing() {
        String topic = pushing.create(UP, "max_retries=1");

        pushing.set("allowed.endpoints", "127.0.0.1");
        pushing.push(topic, numbers(0, 5));

        pushing.awaitState(topic, "blocked", "localhost:7 is not allowed", "allowed.endpoints");
        assertThat(pusher.attempts()).isEmpty();
        pushing.set("allowed.endpoints", "localhost:7");
        pushing.awaitConfirmed(topic, 5);
        pushing.awaitState(topic, "pushing");
    }

    @Test
    void aPusherThatGoesHasItsLinksClosedAndTheNextTakesOver() {
        pushing.set("reply.timeout.millis", 3_600_000);
        pusher.reception = records -> {
            new CountDownLatch(1).await();
            return 1;
        };
        String topic = pushing.create(UP);
        pushing.push(topic, numbers(0, 5));
        eventually().until(() -> !pusher.attempts().isEmpty());

        pushing.install();

        eventually().until(() -> pusher.openLinks.get() == 0);
        pushing.awaitState(topic, "blocked", "No pusher is installed for memory://");
        MemoryPusher next = new MemoryPusher();
        pushing.install(next, pusher);
        pushing.awaitConfirmed(topic, 5);
        assertThat(next.bodies(topic)).isEqualTo(numbers(0, 5));
    }

    @Test
    void anOrderlyRestartRepeatsNothingAndLeavesNoLinkOrThread() {
        String topic = pushing.create(UP);
        pushing.push(topic, numbers(0, 100));
        eventually().until(() -> pusher.bodies(topic).size() == 100);
        List<Thread> threads = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("belfry-push"))
                .toList();

        pushing.restart();

        assertThat(pusher.openLinks).hasValue(0);
        eventually().untilAsserted(() -> assertThat(threads).isNotEmpty().noneMatch(Thread::isAlive));
        pushing.push(topic, "100");
        pushing.awaitConfirmed(topic, 101);
        assertThat(pusher.bodies(topic)).isEqualTo(numbers(0, 101));
    }

    @Test
    void anEndpointThatNeverAnswersRunsOutOfTime() {
        pushing.set("reply.timeout.millis", 100);
        String topic = pushing.create(HANGS);

        pushing.push(topic, "a");

        pushing.awaitState(topic, "retrying", "localhost:7 did not answer within 100 ms.");
        eventually().until(() -> pusher.attempts().size() > 1);
        assertThat(pushing.view(topic).visible()).isOne();
    }

    @Test
    void aLibrarysErrorBecomesOneShortLineWithoutThePassword() {
        pusher.reception = records -> {
            throw new IllegalStateException(
                    "Login\r\nfailed", new LinkageError("for " + PASSWORD + " " + "x".repeat(10_000)));
        };
        String topic = pushing.create("memory://me:" + ENCODED_PASSWORD + "@localhost");

        pushing.push(topic, "a");

        assertThat(pushing.awaitState(topic, "retrying", "Login failed: for *** xxx"))
                .hasSizeLessThan(600);
    }

    @Test
    void aPusherThatConfirmsMoreThanItWasGivenDeletesNothing() {
        pusher.reception = records -> records.size() + 1;
        String topic = pushing.create(UP);

        pushing.push(topic, numbers(0, 3));

        pushing.awaitState(topic, "retrying", "confirmed 2 of 1");
        assertThat(pushing.view(topic).visible()).isEqualTo(3);
    }

    @Test
    void recordsOfTheLargestSizePassAmongSmallOnes() {
        String topic = pushing.create(UP);
        List<String> bodies = List.of("a", "x".repeat(1 << 20), "b", "y".repeat(1 << 20), "c");

        pushing.push(topic, bodies);

        pushing.awaitConfirmed(topic, 5);
        assertThat(pusher.bodies(topic).equals(bodies)).isTrue();
    }

    @Test
    void onlyAJsonObjectOrArrayIsCalledJson() {
        String topic = pushing.create(UP);

        pushing.push(topic, List.of(" {\"a\":1}", "[]", "{not json}", "7", "[".repeat(100_000)));

        pushing.awaitConfirmed(topic, 5);
        assertThat(pusher.records())
                .map(PushRecord::contentType)
                .startsWith("application/json", "application/json")
                .containsSequence(Collections.nCopies(3, "text/plain; charset=utf-8"));
    }
}

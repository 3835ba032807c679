package io.belfry.push;

import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.NotificationFilter;
import io.belfry.api.queue.ConsumerOptions;
import io.belfry.api.queue.Message;
import io.belfry.api.queue.StartPoint;
import io.belfry.spi.push.PushRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class KeyedPushTest {
    private static final int KEYS = 60;

    private final MemoryPusher pusher = new MemoryPusher();

    @RegisterExtension
    final Pushing pushing = new Pushing(pusher);

    @Test
    void keysAreSentSideBySideAndEachKeysInOrder() {
        CountDownLatch together = new CountDownLatch(4);
        pusher.reception = records -> {
            together.countDown();
            together.await();
            return 1;
        };
        String topic = pushing.create("memory://localhost");

        List<Message> sent = push(topic, 1000);
        pushing.awaitConfirmed(topic, 1000);

        assertThat(byKey(delivered())).isEqualTo(byKey(sent));
    }

    @Test
    void aKeyThatFailsHoldsUpNoOtherAndGoesOnInOrderWithNoRepeat() {
        AtomicBoolean broken = new AtomicBoolean(true);
        pusher.reception = records -> refuse(
                records,
                record -> broken.get() && record.message().key().orElseThrow().matches("k[123]"));
        String topic = pushing.create("memory://localhost");

        List<Message> sent = new ArrayList<>(push(topic, 600));
        eventually().until(() -> pushing.view(topic).visible() == 30);
        sent.addAll(push(topic, 600));
        eventually().until(() -> pushing.view(topic).visible() == 60);
        pushing.awaitState(topic, "retrying", "Refused");

        broken.set(false);
        pushing.awaitConfirmed(topic, 1200);
        pushing.awaitState(topic, "pushing");
        assertThat(byKey(delivered())).isEqualTo(byKey(sent));
    }

    @Test
    void aRecordThatIsGivenUpIsTheOnlyDeadLetterAndItsKeyGoesOn() {
        pusher.reception =
                records -> refuse(records, record -> record.message().body().equals("61"));
        join(pushing.topics().create("letters", Map.of()));
        String topic = pushing.create("memory://localhost", "max_retries=2", "DeadLetterTopic=letters");

        push(topic, 300);
        pushing.awaitConfirmed(topic, 299);

        assertThat(join(pushing.topics().peek("letters", 10)))
                .map(entry -> entry.message().body())
                .containsExactly("61");
        assertThat(pusher.attempts()).filteredOn(List.of("61")::equals).hasSizeBetween(2, 3);
    }

    @Test
    void aNamedConsumerIsPushedThroughItsFilterBesideAQueueAndAgainAfterASeek() {
        join(pushing.topics().create("usage", Map.of()));
        pushing.push("usage", List.of("{\"n\":1}", "{\"n\":2}"));
        join(pushing.topics()
                .createConsumer(
                        "usage",
                        "hook",
                        ConsumerOptions.defaults()
                                .withStart(StartPoint.start())
                                .withFilter(NotificationFilter.builder()
                                        .payload("/n", "[23]")
                                        .build())
                                .withAttributes(Map.of("push-endpoint", "memory://localhost"))));
        pushing.push("usage", List.of("{\"n\":3}", "{\"n\":4}"));
        eventually().until(() -> join(pushing.topics().consumer("hook")).deleted() == 2);

        join(pushing.topics().seek("hook", StartPoint.start()));
        eventually().until(() -> join(pushing.topics().consumer("hook")).deleted() == 4);

        assertThat(pusher.bodies("usage")).containsExactly("{\"n\":2}", "{\"n\":3}", "{\"n\":2}", "{\"n\":3}");
        assertThat(pushing.view("usage").visible()).isEqualTo(4);
    }

    private static int refuse(List<PushRecord> records, Predicate<PushRecord> refused) throws IOException {
        if (refused.test(records.get(0))) {
            throw new IOException("Refused.");
        }
        return (int) records.stream().takeWhile(refused.negate()).count();
    }

    private List<Message> push(String topic, int count) {
        List<Message> messages = IntStream.range(0, count)
                .mapToObj(n -> Message.of(Integer.toString(n)).withKey("k" + n % KEYS))
                .toList();
        join(pushing.topics().push(topic, messages));
        return messages;
    }

    private List<Message> delivered() {
        return pusher.records().stream().map(PushRecord::message).toList();
    }

    private static Map<Optional<String>, List<Message>> byKey(List<Message> messages) {
        return messages.stream().collect(Collectors.groupingBy(Message::key));
    }
}

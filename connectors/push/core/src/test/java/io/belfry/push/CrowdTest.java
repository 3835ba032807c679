package io.belfry.push;

import static io.belfry.push.Pushing.numbers;
import static io.belfry.testkit.storage.StorageCluster.eventually;
import static io.belfry.testkit.storage.StorageCluster.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.queue.Message;
import io.belfry.testkit.storage.StorageCluster;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Many topics at once. An endpoint that hangs does so for the whole test. */
class CrowdTest {
    private final MemoryPusher pusher = new MemoryPusher();

    @RegisterExtension
    final Pushing pushing = new Pushing(pusher);

    @BeforeEach
    void waitForEver() {
        pushing.set("reply.timeout.millis", 3_600_000);
    }

    @Test
    void aThousandTopicsWithAnEndpointEachShareBoundedThreadsAndLinks() {
        List<String> topics = crowd(1_000, i -> "memory://localhost:" + (1 + i), numbers(0, 3));

        eventually().until(() -> join(pushing.topics().topics()).stream().allMatch(topic -> topic.deleted() == 3));

        assertThat(topics).allSatisfy(topic -> assertThat(pusher.bodies(topic)).isEqualTo(numbers(0, 3)));
        assertThat(pusher.mostLinks).hasValueLessThanOrEqualTo(PushQuotas.TURNS);
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().startsWith("belfry-push"))
                .hasSizeLessThan(2 * PushQuotas.TURNS);
    }

    @Test
    void anEndpointThatHangsWithManyTopicsDelaysNoOtherEvenOnItsServer() {
        crowd(200, i -> "memory://localhost/hang", List.of("a"));
        eventually().until(() -> pusher.hanging.get() == PushQuotas.PER_DESTINATION);

        passes("memory://localhost/up", "b");

        assertThat(pusher.hanging).hasValue(PushQuotas.PER_DESTINATION);
    }

    @Test
    void aServerThatHangsOnManyPathsDelaysNoOther() {
        crowd(200, i -> "memory://localhost/hang/" + i, List.of("a"));
        eventually().until(() -> pusher.hanging.get() == PushQuotas.PER_SERVER);

        passes("memory://localhost:8", "b");

        assertThat(pusher.hanging).hasValue(PushQuotas.PER_SERVER);
    }

    @Test
    void aServerThatHangsHoldsOnlyAFewLargeRecordsInMemory() {
        String large = "x".repeat(200_000);
        crowd(20, i -> "memory://localhost/hang/" + i, List.of(large));
        eventually().until(() -> pusher.hanging.get() == PushQuotas.LARGE_PER_SERVER);

        passes("memory://localhost:8", large);
        passes("memory://localhost/up", "small");

        assertThat(pusher.hanging).hasValue(PushQuotas.LARGE_PER_SERVER);
    }

    @Test
    void serversThatHaveFailedBeforeLeaveHalfOfTheTurnsToTheOthers() {
        pushing.set("reply.timeout.millis", 100);
        crowd(150, i -> "memory://localhost:" + (100 + i) + "/hang", List.of("a"));
        eventually()
                .until(() -> join(pushing.topics().topics()).stream()
                        .allMatch(topic -> topic.pusher().orElseThrow().state().equals("retrying")));
        pushing.set("reply.timeout.millis", 3_600_000);

        passes("memory://localhost/up", "b");

        eventually().until(() -> pusher.hanging.get() == PushQuotas.RETRYING);
        passes("memory://localhost/up", "c");
        assertThat(pusher.hanging).hasValueLessThanOrEqualTo(PushQuotas.RETRYING);
    }

    private void passes(String endpoint, String body) {
        String topic = pushing.create(endpoint);
        pushing.push(topic, body);
        pushing.awaitConfirmed(topic, 1);
    }

    private List<String> crowd(int count, IntFunction<String> endpoint, List<String> bodies) {
        List<Message> messages = bodies.stream().map(Message::of).toList();
        IntStream.range(0, count)
                .mapToObj(i -> pushing.topics()
                        .create("t" + i, Map.of("push-endpoint", endpoint.apply(i)))
                        .thenCompose(made -> pushing.topics().push("t" + i, messages)))
                .toList()
                .forEach(StorageCluster::join);
        return IntStream.range(0, count).mapToObj(i -> "t" + i).toList();
    }
}
